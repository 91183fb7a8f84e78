-- One row is a wanted pair and a neighbor in its range. OFFSET 0 keeps the planner from adding to the next join.
SELECT wanted.{{ other }}, reaches.{{ me }}, reaches.neighbor_id, reaches.similarity
FROM {{ reaches }} AS reaches
INNER JOIN (SELECT *, {{ each_from('depth', 'below - 1') }} AS reach FROM {{ wanted }} AS ranges) AS wanted
    ON
        {{ packed('reaches.' ~ me, 'reaches.reach', top_tier + 1) }}
        = {{ packed('wanted.' ~ me, 'wanted.reach', top_tier + 1) }}
OFFSET 0  -- noqa: AM09
