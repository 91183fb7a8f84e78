-- One row is a touch that counts for more the smaller the share of users who touched the item.
SELECT
    touches.user_id,
    touches.item_id,
    touches.rating,
    pow(popularity.rating_count / users.user_count, -{{ item_discount }}) AS centered
FROM {{ ref('own_centered_ratings') }} AS touches
INNER JOIN {{ ref('item_popularity') }} AS popularity ON touches.item_id = popularity.item_id
CROSS JOIN (SELECT count(*) AS user_count FROM {{ ref('user_norms') }}) AS users
