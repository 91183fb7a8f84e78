-- One row is a cell of a wide sheet, outside the rows and columns that the user leaves out.
SELECT *
FROM ({{ cells }}) AS cells
WHERE NOT list_has_any({{ ignored }}, [trim(c0), c1])
