-- One row is one of the n users whose events are the latest.
SELECT user_id
FROM {{ ref('all_events') }} AS events
WHERE user_id IS NOT NULL
GROUP BY user_id
ORDER BY max(rated_at) DESC NULLS LAST, max(position) DESC
LIMIT {{ n }}
