-- The one row counts the ratings, users and items.
SELECT
    count(*) AS ratings,
    count(DISTINCT user_id) AS users,
    count(DISTINCT item_id) AS items,
    min(rating) AS lowest,
    max(rating) AS highest
FROM {{ ratings }} AS counting
