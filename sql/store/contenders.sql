-- One row is an incoming rating, or the stored one of the same pair, which came before it.
SELECT
    user_id,
    item_id,
    rating,
    rated_at,
    -4611686018427387904 AS position
FROM ratings
SEMI JOIN incoming USING (user_id, item_id)
UNION ALL
SELECT
    user_id,
    item_id,
    rating,
    rated_at,
    position
FROM incoming
