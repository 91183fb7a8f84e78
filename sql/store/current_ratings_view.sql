-- One row is the rating that counts for a user and an item.
{% set stored %}({{ include('store/stored_rows', facts=facts) }}){% endset %}
{% if facts.has_ratings %}
{# Commands leave one row a pair and note the checksum. While it holds, nothing is superseded. #}
{% set untidy -%}
(
    SELECT stored.*
    FROM {{ stored }} AS stored
    CROSS JOIN (
        SELECT 1 FROM uusql_meta
        WHERE name = 'checksum' AND value <> ({{ include('store/checksum', rows='ratings' | safe) }})
    ) AS changed_by_sql
)
{%- endset %}
SELECT user_id, item_id, rating, rated_at
FROM ratings
ANTI JOIN (
    SELECT user_id, item_id, position FROM ({{ include('store/ranked_events', events=untidy) }}) AS ranked
    WHERE recency > 1
) AS superseded
    ON ratings.user_id = superseded.user_id AND ratings.item_id = superseded.item_id AND ratings.rowid = superseded.position
WHERE rating IS NOT NULL
{% else %}
{{ include('store/current_ratings', facts=facts, events=stored) }}
{% endif %}
