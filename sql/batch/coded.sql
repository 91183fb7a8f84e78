-- A step's rows, with codes in place of one column's ids.
SELECT source.* REPLACE (codes.code AS {{ key }})
FROM {{ ref('source') }} AS source
INNER JOIN {{ ref('codes') }} AS codes ON source.{{ key }} = codes.id
