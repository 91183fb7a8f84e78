-- One row is a candidate in a wanted pair's range, found by looking each vote up among the neighbors.
-- One dense key makes that an array look-up, and OFFSET 0 keeps the planner from adding to it.
SELECT {{ me }}, {{ other }}, neighbor_id, similarity, rating, centered
FROM (
    SELECT wanted.*, votes.{{ me }} AS neighbor_id, near.similarity, near.reach, votes.rating, votes.centered
    FROM {{ votes }} AS votes
    INNER JOIN {{ wanted }} AS wanted ON votes.{{ other }} = wanted.{{ other }}
    INNER JOIN {{ reaches }} AS near
        ON {{ packed('wanted.' ~ me, 'votes.' ~ me, codes) }} = {{ packed('near.' ~ me, 'near.neighbor_id', codes) }}
    OFFSET 0  -- noqa: AM09
) AS votes
WHERE reach >= depth AND reach < below
