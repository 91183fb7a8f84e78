-- One row is a rating with the roles swapped, which makes the user-user steps item-item.
SELECT
    item_id AS user_id,
    user_id AS item_id,
    rating
FROM {{ ref('current_ratings') }}
