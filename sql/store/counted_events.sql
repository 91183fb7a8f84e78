-- One row is an event that counts. Of ratings, that is a pair's latest. Of a log, it is each one
-- that was neither taken back nor, with the rest of its pair, returned. A guest has no user id.
{% set standing -%}
{% if takes_back | default(true) -%}
({{ include('store/latest_events' if facts.has_ratings else 'store/standing_events', events=events) }})
{%- else %}{{ events }}{% endif %}
{%- endset %}
SELECT
    user_id,
    item_id,
    rating,
    rated_at,
    {% if 'quantity' in facts.event_columns %}
    coalesce(quantity, 1e0) AS quantity
    {% else %}
    1e0 AS quantity
    {% endif %}
    {% for column in ('order_id', 'event') %}
    {% if column in facts.event_columns %}
    , {{ column | safe }}
    {% else %}
    , CAST(NULL AS STRING) AS {{ column | safe }}
    {% endif %}
    {% endfor %}
{% if 'quantity' in facts.event_columns %}
FROM (
    SELECT
        *,
        sum(coalesce(quantity, 1e0)) OVER (PARTITION BY user_id, item_id) AS kept
    FROM {{ standing }} AS standing
) AS summed
-- Rounded, so that 0.1 and 0.2 bought and 0.3 returned leave nothing.
WHERE coalesce(quantity, 1e0) > 0 AND round(kept, 9) > 0
{% else %}
FROM {{ standing }} AS standing
WHERE rating IS NOT NULL
{% endif %}
