-- One row is an item, with its events. `fading` counts the dated ones by a half-life of 14 days, back
-- from the item's own newest, so that an event changes no other item's row.
{{ declare(key=['item_id'], columns=['events', 'undated', 'first_at', 'last_at', 'fading'], apart=true) }}
SELECT
    item_id,
    count(*) AS events,
    count(*) - count(rated_at) AS undated,
    min(rated_at) AS first_at,
    max(rated_at) AS last_at,
    coalesce(sum({{ faded(days_between('rated_at', 'newest')) }}), 0) AS fading
FROM {{ ref('counted_events') }} AS events
{% set latest %}(
    SELECT item_id, max(rated_at) AS newest FROM {{ ref('counted_events') }} AS events GROUP BY item_id
){% endset %}
INNER JOIN {{ per_item(latest) }} AS latest USING (item_id)
GROUP BY item_id
