-- One row is a user and an item, scored by the item's number of ratings.
SELECT
    pairs.user_id,
    pairs.item_id,
    0 AS neighbors,
    CAST(popularity.rating_count AS DOUBLE) AS baseline,
    CAST(popularity.rating_count AS DOUBLE) AS score
FROM {{ ref('pairs') }} AS pairs
INNER JOIN {{ ref('item_popularity') }} AS popularity ON pairs.item_id = popularity.item_id
