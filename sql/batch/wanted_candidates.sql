-- One row is a candidate in a wanted pair's range, found by way of the item's raters.
SELECT
    wanted.user_id,
    wanted.item_id,
    near.neighbor_id,
    near.similarity,
    votes.rating,
    votes.centered
FROM {{ ref('centered_ratings') }} AS votes
INNER JOIN wanted ON votes.item_id = wanted.item_id
INNER JOIN similar_users AS near
    ON wanted.user_id = near.user_id AND votes.user_id = near.neighbor_id
-- As one condition, it cannot tempt the planner to join on the range.
WHERE CASE WHEN near.similarity >= wanted.cut THEN near.similarity < wanted.above END
