-- One row is a touch that counts for more the smaller the share of users who touched the item.
{{ declare(key=['user_id', 'item_id'], columns=['rating', 'centered'], per_rating=true) }}
SELECT
    user_id, item_id, touches.rating,
    touches.centered * pow(popularity.rating_count / users.user_count, -{{ item_discount }}) AS centered
FROM {{ own('centered') }} AS touches
INNER JOIN {{ ref('item_popularity') }} AS popularity USING (item_id)
CROSS JOIN (SELECT count(*) AS user_count FROM {{ ref('norms') }}) AS users
