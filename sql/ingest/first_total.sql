-- The first row that is labelled as a total. Among ids that are words, such a label may be an id, so
-- it counts only in the last row, or in the only such row if that is the first or has no user,
-- or where its number is larger or less round than any other row's.
SELECT
    position,
    concat_ws(', ', {{ cells }}) AS labels
FROM (
    SELECT
        *,
        min(position) OVER () AS first_position,
        max(position) OVER () AS last_position,
        count(CASE WHEN is_total THEN 1 END) OVER () AS totals,
        max(CASE WHEN NOT is_total THEN {{ amount }} END) OVER () AS highest,
        count(CASE WHEN NOT is_total AND {{ is_uneven(amount) }} THEN 1 END) OVER () AS uneven
    FROM ({{ rows }}) AS parsed
) AS placed
WHERE
    is_total
    AND (
        {{ anywhere }}
        OR position = last_position
        OR {{ amount }} > highest
        OR (uneven = 0 AND {{ is_uneven(amount) }})
        OR (totals = 1 AND (position = first_position OR user_cell IS NULL))
    )
ORDER BY position
LIMIT 1
