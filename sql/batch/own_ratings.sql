-- One row is a rating by a user of the batch.
SELECT
    users.user_id,
    codes.code AS item_id,
    rated.rating
FROM {{ ref('source') }} AS rated
INNER JOIN users ON rated.user_id = users.id
INNER JOIN {{ ref('item_codes') }} AS codes ON rated.item_id = codes.id
