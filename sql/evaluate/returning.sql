-- The one row has the share of the events from a moment on whose users were there before it.
WITH users AS (
    SELECT
        count(*) FILTER (rated_at >= CAST({{ start }} AS TIMESTAMP)) AS later,
        min(rated_at) < CAST({{ start }} AS TIMESTAMP) AS is_known
    FROM {{ ref('counted_events') }} AS events
    WHERE user_id IS NOT NULL
    GROUP BY user_id
)

SELECT coalesce(sum(later) FILTER (is_known) / sum(later), 0) AS share
FROM users
