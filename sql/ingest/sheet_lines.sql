-- One row is a row or a column of a wide sheet, with what its cells hold.
-- Its low and its high are quartiles, so that one slip does not make it odd.
{% import 'ingest/cells.sql' as text %}
WITH parsed AS (
    SELECT
        coalesce({{ text.cleaned(side, true) }}, '') AS label,
        cell_number,
        {{ 'c1' | safe if side == 'c0' else 'c0' | safe }} AS crossing,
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
    count(*) FILTER (is_filled AND {{ is_uneven('value') }}) AS uneven,
    quantile_disc(value, 0.25) FILTER (is_filled) AS low,
    quantile_disc(value, 0.75) FILTER (is_filled) AS high,
    min(value) FILTER (is_filled) AS lowest,
    max(value) FILTER (is_filled) AS highest,
    bool_and(value = top) FILTER (is_filled) AS is_top,
    bool_and(value = bottom) FILTER (is_filled) AS is_bottom
FROM parsed
LEFT JOIN (
    SELECT crossing, max(value) AS top, min(value) AS bottom FROM parsed WHERE is_filled GROUP BY crossing
) AS extremes USING (crossing)
GROUP BY label
ORDER BY min(cell_number)
