-- One row is a user and an item, with the summed weight of their events. The strength is its logarithm.
-- The habit is the same without recency, since what people buy again is not what they bought last.
{{ declare(key=['user_id', 'item_id'], columns=['weight', 'strength', 'habit'], per_rating=true) }}
{% set weight %}sum(events.weight{% if recency %} * pow(events.moment, -{{ recency }}){% endif %}){% endset %}
SELECT
    user_id, item_id, {{ weight }} AS weight,
    {{ log1p(weight) }} AS strength,
    {{ log1p('sum(events.weight)') }} AS habit
{% if recency %}
FROM (
    SELECT *, dense_rank() OVER (PARTITION BY user_id ORDER BY rated_at DESC NULLS LAST) AS moment
    FROM {{ own('weighted_events') }} AS events
) AS events
{% else %}
FROM {{ own('weighted_events') }} AS events
{% endif %}
WHERE user_id IS NOT NULL AND events.weight > 0
GROUP BY user_id, item_id
