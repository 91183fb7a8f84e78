-- One row is a user, with how far their ratings lie above the items' baselines, damped towards 0.
SELECT
    rated.user_id,
    sum(rated.rating - overall.mean - coalesce(items.bias, 0)) / (count(*) + {{ damping }}) AS bias
FROM {{ ref('current_ratings') }} AS rated
CROSS JOIN {{ ref('overall') }} AS overall
LEFT JOIN {{ ref('item_biases') }} AS items ON rated.item_id = items.item_id
GROUP BY rated.user_id
