-- The first row of the input that meets a condition, for a message.
SELECT
    position,
    fault,
    CAST(rating_cell AS STRING) AS rating_text,
    CAST(time_cell AS STRING) AS time_text
FROM ({{ rows }}) AS parsed
WHERE {{ condition }}
ORDER BY position
LIMIT 1
