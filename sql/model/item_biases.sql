-- One row is an item, with how far its ratings lie above the global mean, damped towards 0.
SELECT
    rated.item_id,
    sum(rated.rating - overall.mean) / (count(*) + {{ damping }}) AS bias
FROM {{ ref('current_ratings') }} AS rated
CROSS JOIN {{ ref('overall') }} AS overall
GROUP BY rated.item_id
