-- One row is an event to train on: one from before a moment, or without a date.
SELECT *
FROM {{ ref('all_events') }} AS events
WHERE rated_at < CAST({{ start }} AS TIMESTAMP) OR rated_at IS NULL
