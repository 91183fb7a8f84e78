-- The one row changes whenever a rating or an item does.
SELECT
    (SELECT sum(hash(user_id, item_id, rating)) FROM {{ ref('current_ratings') }}) AS ratings,
    (SELECT sum(hash(items)) FROM {{ ref('items') }} AS items) AS items
