-- The input's last row, if it is labelled as a total.
SELECT
    position,
    concat_ws(', ', user_cell, item_cell) AS labels
FROM (
    SELECT *
    FROM ({{ rows }}) AS parsed
    ORDER BY position DESC, is_total DESC
    LIMIT 1
) AS last_row
WHERE is_total
