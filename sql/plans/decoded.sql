-- The rows of {{ rows.name | safe }}, with ids in place of codes.
SELECT items.id AS item_id, neighbors.id AS neighbor_id, {{ names(columns, 'step.') }}
FROM {{ rows }} AS step
INNER JOIN {{ codes }} AS items ON step.item_id = items.code
INNER JOIN {{ codes }} AS neighbors ON step.neighbor_id = neighbors.code
