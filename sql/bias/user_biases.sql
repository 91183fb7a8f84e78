-- One row is a user, with how far their ratings lie above the items' baselines, damped towards 0.
{{ declare(key=['user_id'], columns=['bias']) }}
SELECT user_id, sum(rated.rating - overall.mean - coalesce(items.bias, 0)) / (count(*) + {{ damping }}) AS bias
FROM {{ own('current_ratings') }} AS rated
CROSS JOIN {{ ref('rating_summary') }} AS overall
LEFT JOIN {{ ref('item_biases') }} AS items USING (item_id)
GROUP BY user_id
