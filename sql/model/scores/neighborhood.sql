-- One row is a user and an item that has a neighbor: the baseline plus the neighbors' offset.
-- With too few neighbors the score is null.
SELECT
    user_id,
    item_id,
    neighbors,
    baseline,
    spread,
    baseline + spread * score_offset AS score
FROM {{ baselines(ref('offsets')) }} AS offsets
