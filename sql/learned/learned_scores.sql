-- One row is a user and an item: the sum, over the user's items, of their strength times their weight.
{{ declare(key=['user_id', 'item_id'], columns=['score', 'neighbors', 'baseline']) }}
SELECT own.user_id, weights.item_id, sum(own.strength * weights.weight) AS score, count(*) AS neighbors, 0e0 AS baseline
FROM {{ own('item_weights', 'item_id') }} AS weights
INNER JOIN {{ worked_out(own('pair_strengths', 'user_id'), 'strength') }} AS own ON weights.neighbor_id = own.item_id
GROUP BY own.user_id, weights.item_id
