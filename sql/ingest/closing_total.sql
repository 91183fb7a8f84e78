-- The input's last row, if it is labelled as a total.
SELECT
    position,
    concat_ws(', ', user_cell, item_cell) AS labels
FROM (
    SELECT *
    FROM ({{ rows }}) AS parsed
    {% if cells_per_row > 1 %}
    ORDER BY position // {{ cells_per_row }} DESC, is_total DESC
    {% else %}
    ORDER BY position DESC
    {% endif %}
    LIMIT 1
) AS last_row
WHERE is_total
