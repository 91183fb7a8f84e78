-- One row is a stored row that is dated in the future, and so would overrule a new one.
SELECT DISTINCT
    CAST(user_id AS STRING) AS user_id,
    CAST(item_id AS STRING) AS item_id,
    rating IS NULL AS takes_back
FROM ratings
WHERE rated_at > make_timestamp(epoch_us(now())) AND user_id IS NOT NULL
