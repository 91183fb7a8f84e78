-- One row is a cell of a wide sheet: its row's label, its column's label and its value.
SELECT
    label AS c0,
    unnest({{ names }}) AS c1,
    unnest(cells) AS c2,
    sheet_row * len(cells) + unnest(range(len(cells))) AS cell_number
FROM (
    SELECT
        CAST(c{{ label }} AS STRING) AS label,
        [{% for index in cells %}CAST(c{{ index }} AS STRING), {% endfor %}] AS cells,
        row_number() OVER () AS sheet_row
    FROM {{ source }} AS source
) AS sheet
WHERE trim(concat(label, array_to_string(cells, ''))) <> ''
