-- One row is a user, or an item, that has ratings.
SELECT row_number() OVER (ORDER BY {{ id }}) AS position, {{ id }} AS shown_user, {{ id }} AS user_id
FROM {{ ref('known_users' if id == 'user_id' else 'item_popularity') }} AS known
