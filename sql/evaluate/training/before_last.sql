-- One row is an event to train on: one from before its user's first held-out rating. At that very
-- moment, or without a date, it is one whose pair is not held out.
WITH cuts AS (
    SELECT user_id, min(rated_at) AS moment
    FROM {{ test }} AS test
    GROUP BY user_id
)

SELECT events.*
FROM {{ ref('all_events') }} AS events
LEFT JOIN cuts ON events.user_id = cuts.user_id
LEFT JOIN {{ test }} AS test ON events.user_id = test.user_id AND events.item_id = test.item_id
WHERE CASE
    WHEN events.rated_at <> cuts.moment THEN events.rated_at < cuts.moment
    ELSE test.user_id IS NULL
END
