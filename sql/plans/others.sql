-- The askers' similarities, without those to their own stored ratings.
SELECT compared.*
FROM {{ rows }} AS compared
INNER JOIN {{ askers }} AS askers ON compared.user_id = askers.user_id
WHERE compared.neighbor_id <> askers.code
