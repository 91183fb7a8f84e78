-- One row is a candidate in a wanted pair's range, found by way of the item's raters.
-- A join on one dense key and nothing else is an array look-up, three times as quick as hashing.
-- OFFSET 0 keeps the planner from moving the range into the join.
SELECT * EXCLUDE (cut, above)
FROM (
    SELECT
        wanted.* EXCLUDE (tier),
        votes.user_id AS neighbor_id,
        near.similarity,
        votes.rating,
        votes.centered
    FROM {{ ref('centered_ratings') }} AS votes
    INNER JOIN wanted ON votes.item_id = wanted.item_id
    INNER JOIN similar_users AS near
        ON
            CAST(wanted.user_id AS BIGINT) * {{ user_count }} + votes.user_id
            = CAST(near.user_id AS BIGINT) * {{ user_count }} + near.neighbor_id
    OFFSET 0  -- noqa: AM09
) AS raters
WHERE similarity >= cut AND similarity < above
