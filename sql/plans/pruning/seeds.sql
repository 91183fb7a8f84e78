-- One row is one of a user's most promising items.
SELECT user_id, item_id
FROM (
    SELECT user_id, item_id, row_number() OVER (PARTITION BY user_id ORDER BY score DESC) AS promise
    FROM {{ rows }} AS estimates
) AS ranked
WHERE promise <= {{ n }}
