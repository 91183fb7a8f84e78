-- Each pair, measured from the user's mean in the user's deviations.
-- A user whose ratings are all equal borrows the deviation of all ratings.
SELECT
    pairs.*,
    means.mean AS baseline,
    coalesce(nullif(means.deviation, 0), nullif(overall.deviation, 0), 1) AS spread
FROM {{ pairs }} AS pairs
INNER JOIN {{ ref('user_means') }} AS means ON pairs.user_id = means.user_id
CROSS JOIN {{ ref('overall') }} AS overall
