-- One row is a candidate in a wanted pair's range. The larger of votes and neighbors is scanned, and
-- the other is looked up by one dense key: an array look-up, three times as quick as hashing.
-- OFFSET 0 keeps the planner from adding to that join.
{% if by_neighbors %}
SELECT near.{{ me }}, near.{{ other }}, near.neighbor_id, near.similarity, votes.rating, votes.centered
FROM (
    SELECT wanted.{{ other }}, reaches.{{ me }}, reaches.neighbor_id, reaches.similarity
    FROM {{ reaches }} AS reaches
    INNER JOIN {{ wanted }} AS wanted
        ON reaches.{{ me }} = wanted.{{ me }} AND reaches.reach >= wanted.depth AND reaches.reach < wanted.below
    OFFSET 0  -- noqa: AM09
) AS near
INNER JOIN {{ votes }} AS votes
    ON
        CAST(near.{{ other }} AS BIGINT) * {{ codes }} + near.neighbor_id
        = CAST(votes.{{ other }} AS BIGINT) * {{ codes }} + votes.{{ me }}
{% else %}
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
{% endif %}
