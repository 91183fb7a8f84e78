-- One row is a user, with how much their history counts in the fit: less, the longer it is.
-- That weight is a multiple of 2^-20, so that every sum of weights is exact in any order.
{{ declare(key=['user_id'], columns=['size', 'user_weight']) }}
SELECT
    user_id, size,
    CAST(ceil(1048576 * pow(kept / avg(kept) OVER (), -{{ user_discount }})) AS DOUBLE) / 1048576 AS user_weight
FROM (
    SELECT user_id, count(*) AS size, least(count(*), {{ max_history }}) AS kept
    FROM {{ ref('current_ratings') }} AS rated
    GROUP BY user_id
) AS sizes
