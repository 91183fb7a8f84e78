-- One row is an item, with its events: all, and the recent ones by a half-life of 14 days.
{{ declare(key=['item_id'], columns=['events', 'recent']) }}
SELECT
    item_id,
    events,
    fading * {{ faded(age('last_at', 'times')) }}
    + undated * {{ faded(age('oldest', 'times')) }} AS recent
FROM (
    SELECT *, max(last_at) OVER () AS newest, min(first_at) OVER () AS oldest FROM {{ ref('item_activity') }} AS activity
) AS times
