-- The first row that is labelled as a total. Among ids that are words, only the last row can be one.
SELECT
    position,
    concat_ws(', ', {{ cells }}) AS labels
FROM (
    SELECT
        *,
        max(position) OVER () AS last_position
    FROM ({{ rows }}) AS parsed
) AS placed
WHERE is_total AND ({{ anywhere }} OR position = last_position)
ORDER BY position
LIMIT 1
