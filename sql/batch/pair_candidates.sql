-- One row is a candidate for a wanted pair, found by way of the item's raters.
SELECT
    wanted.user_id,
    wanted.item_id,
    near.neighbor_id,
    near.similarity,
    votes.rating,
    votes.centered
FROM {{ ref('votes') }} AS votes
INNER JOIN {{ ref('wanted') }} AS wanted ON votes.item_id = wanted.item_id
INNER JOIN {{ ref('similar_users') }} AS near
    ON wanted.user_id = near.user_id AND votes.user_id = near.neighbor_id
