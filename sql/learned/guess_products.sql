-- One row is an item and a neighbor a, with a's entry of G[N,N] times the guesses. That needs only
-- a's own row of G. The outer join keeps the planner from starting with G, which is far slower.
{{ declare(key=['item_id', 'neighbor_id'], columns=['product'], neighbors='item_id') }}
SELECT near.item_id, near.neighbor_id, sum(gram.together * others.guess) AS product
FROM {{ ref('fitted_neighbors') }} AS others
INNER JOIN {{ spread(own('fitted_neighbors', 'neighbor_id'), 'neighbor_id') }} AS near ON others.item_id = near.item_id
LEFT JOIN {{ looked_up(own('item_gram', neighbor_id='item_id'), 'item_id') }} AS gram
    ON near.neighbor_id = gram.item_id AND others.neighbor_id = gram.neighbor_id
GROUP BY near.item_id, near.neighbor_id
