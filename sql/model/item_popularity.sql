-- One row is an item that someone has rated, with its number of ratings.
SELECT
    item_id,
    count(*) AS rating_count
FROM {{ ref('current_ratings') }}
GROUP BY item_id
