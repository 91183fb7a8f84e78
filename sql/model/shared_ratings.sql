-- One row is two users and an item that both have rated: the self-join behind every similarity.
SELECT
    mine.user_id,
    theirs.user_id AS neighbor_id,
    mine.rating AS my_rating,
    theirs.rating AS their_rating,
    mine.centered AS my_centered,
    theirs.centered AS their_centered
FROM {{ ref('other_centered_ratings') }} AS theirs
INNER JOIN {{ ref('own_centered_ratings') }} AS mine ON theirs.item_id = mine.item_id
