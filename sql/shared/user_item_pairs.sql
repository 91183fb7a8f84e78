-- One row is a user and an item that someone has rated.
{{ declare(key=['user_id', 'item_id']) }}
SELECT users.user_id, popularity.item_id
FROM {{ own('known_users') }} AS users
CROSS JOIN {{ own('item_popularity') }} AS popularity
