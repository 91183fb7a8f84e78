-- Each pair, measured from the user's mean.
SELECT
    pairs.*,
    means.mean AS baseline,
    1e0 AS spread
FROM {{ pairs }} AS pairs
INNER JOIN {{ ref('user_means') }} AS means ON pairs.user_id = means.user_id
