-- Each pair, measured from the bias baseline. An unknown user or item has no bias.
SELECT
    pairs.*,
    overall.mean + coalesce(items.bias, 0) + coalesce(users.bias, 0) AS baseline,
    1e0 AS spread
FROM {{ pairs }} AS pairs
CROSS JOIN {{ ref('overall') }} AS overall
LEFT JOIN {{ ref('item_biases') }} AS items ON pairs.item_id = items.item_id
LEFT JOIN {{ ref('user_biases') }} AS users ON pairs.user_id = users.user_id
