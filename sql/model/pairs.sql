-- One row is a user and an item that someone has rated.
SELECT
    users.user_id,
    popularity.item_id
FROM {{ ref('users') }} AS users
CROSS JOIN {{ ref('item_popularity') }} AS popularity
