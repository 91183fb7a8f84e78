-- One row is a candidate in a wanted pair's range, found by looking each neighbor up among the votes.
SELECT near.{{ me }}, near.{{ other }}, near.neighbor_id, near.similarity, votes.rating, votes.centered
FROM {{ sought }} AS near
INNER JOIN {{ votes }} AS votes
    ON {{ packed('near.' ~ other, 'near.neighbor_id', codes) }} = {{ packed('votes.' ~ other, 'votes.' ~ me, codes) }}
