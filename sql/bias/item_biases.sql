-- One row is an item, with how far its ratings lie above the global mean, damped towards 0.
{{ declare(key=['item_id'], columns=['bias']) }}
SELECT item_id, sum(rated.rating - overall.mean) / (count(*) + {{ damping }}) AS bias
FROM {{ ref('current_ratings') }} AS rated
CROSS JOIN {{ ref('rating_summary') }} AS overall
GROUP BY item_id
