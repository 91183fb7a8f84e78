-- The similarities of the batch's users, without those to their own stored ratings.
SELECT compared.*
FROM {{ ref('all_similarities') }} AS compared
INNER JOIN users ON compared.user_id = users.user_id
WHERE compared.neighbor_id <> users.code
