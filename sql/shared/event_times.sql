-- The one row has the times of the newest and the oldest event. Ages never run from the clock.
{{ declare(key=[], columns=['newest', 'oldest']) }}
SELECT max(rated_at) AS newest, min(rated_at) AS oldest
FROM {{ ref('counted_events') }} AS events
