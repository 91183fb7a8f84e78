-- One row is a user and an item, scored by the bias baseline alone.
SELECT
    user_id,
    item_id,
    0 AS neighbors,
    baseline,
    baseline AS score
FROM {{ baselines(ref('pairs'), 'bias') }} AS pairs
