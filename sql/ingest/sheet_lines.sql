-- One row is a row or a column of a wide sheet, with what its cells hold.
-- Its low and its high are quartiles, so that one slip does not make it odd.
{% import 'ingest/cells.sql' as text %}
WITH parsed AS (
    SELECT
        coalesce({{ text.cleaned(side, true) }}, '') AS label,
        cell_number,
        coalesce({{ text.cleaned('c2', true) }}, '') AS cell,
        {{ text.number('cell', decimal) }} AS value,
        NOT (list_contains({{ missing }}, cell) OR coalesce(list_contains({{ marks }}, value), FALSE)) AS is_filled
    FROM ({{ cells }}) AS cells
)

SELECT
    label,
    count(*) AS cells,
    count(*) FILTER (is_filled) AS filled,
    count(value) FILTER (is_filled) AS numbers,
    count(*) FILTER (is_filled AND 2 * value <> floor(2 * value)) AS uneven,
    quantile_disc(value, 0.25) FILTER (is_filled) AS low,
    quantile_disc(value, 0.75) FILTER (is_filled) AS high,
    min(value) FILTER (is_filled) AS lowest,
    max(value) FILTER (is_filled) AS highest
FROM parsed
GROUP BY label
ORDER BY min(cell_number)
