-- The askers' similarities, without those to their own stored ratings.
SELECT {{ names(rows.columns) }}
FROM (
    SELECT compared.*, askers.code
    FROM {{ rows }} AS compared
    INNER JOIN {{ askers }} AS askers ON compared.user_id = askers.user_id
    OFFSET 0  -- noqa: AM09
) AS compared
WHERE neighbor_id <> code
