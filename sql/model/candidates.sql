-- One row is a user, an item, and a similar user who has rated that item.
SELECT
    similar_users.user_id,
    votes.item_id,
    similar_users.neighbor_id,
    similar_users.similarity,
    votes.rating,
    votes.centered
FROM {{ ref('votes') }} AS votes
INNER JOIN {{ ref('similar_users') }} AS similar_users ON votes.user_id = similar_users.neighbor_id
