-- One row is an item, with its events: all, and the recent ones by a half-life of 14 days.
{{ declare(key=['item_id'], columns=['events', 'recent']) }}
SELECT
    item_id,
    events,
    fading * pow(0.5e0, {{ age('last_at', 'times') }} / 14)
    + undated * pow(0.5e0, {{ age('oldest', 'times') }} / 14) AS recent
FROM (
    SELECT *, max(last_at) OVER () AS newest, min(first_at) OVER () AS oldest FROM {{ ref('item_activity') }} AS activity
) AS times
