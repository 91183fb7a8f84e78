-- One row is a candidate in a wanted pair's range, found by way of the votes.
-- A join on one dense key and nothing else is an array look-up, three times as quick as hashing.
-- OFFSET 0 keeps the planner from moving the range into the join.
SELECT {{ me }}, {{ other }}, neighbor_id, similarity, rating, centered
FROM (
    SELECT wanted.*, votes.{{ me }} AS neighbor_id, near.similarity, near.reach, votes.rating, votes.centered
    FROM {{ votes }} AS votes
    INNER JOIN {{ wanted }} AS wanted ON votes.{{ other }} = wanted.{{ other }}
    INNER JOIN {{ reaches }} AS near
        ON
            CAST(wanted.{{ me }} AS BIGINT) * {{ codes }} + votes.{{ me }}
            = CAST(near.{{ me }} AS BIGINT) * {{ codes }} + near.neighbor_id
    OFFSET 0  -- noqa: AM09
) AS votes
WHERE reach >= depth AND reach < below
