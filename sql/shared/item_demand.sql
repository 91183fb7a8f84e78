-- One row is an item, with its events: all, and the recent ones by a half-life of 14 days.
{{ declare(key=['item_id'], columns=['events', 'recent']) }}
SELECT
    events.item_id,
    count(*) AS events,
    sum(pow(0.5e0, {{ age('events.rated_at', 'times') }} / 14)) AS recent
FROM {{ ref('counted_events') }} AS events
CROSS JOIN {{ ref('event_times') }} AS times
GROUP BY events.item_id
