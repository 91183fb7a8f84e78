-- One row is a {{ me }} and a neighbor, with the highest tier whose cut holds that neighbor.
SELECT near.{{ me }}, near.neighbor_id, near.similarity, depths.reach
FROM {{ similar }} AS near
INNER JOIN {{ depths }} AS depths ON near.{{ me }} = depths.{{ me }} AND near.bucket = depths.bucket
