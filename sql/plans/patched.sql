-- The rows of a kept table, with those of some ids made afresh.
SELECT * FROM {{ old }} AS kept WHERE {{ column }} NOT IN {{ ids }}
UNION ALL
SELECT * FROM (
{{ fresh }}
) AS fresh
