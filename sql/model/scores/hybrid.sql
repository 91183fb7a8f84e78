-- One row is a user and an item: the bias baseline plus a weighted sum of both sides' offsets.
-- A side with too few neighbors adds nothing.
SELECT
    base.user_id,
    base.item_id,
    coalesce(by_users.neighbors, 0) + coalesce(by_items.neighbors, 0) AS neighbors,
    base.baseline,
    base.baseline
    + {{ user_weight }} * coalesce(by_users.score_offset, 0)
    + {{ item_weight }} * coalesce(by_items.score_offset, 0) AS score
FROM {{ ref('bias_scores') }} AS base
LEFT JOIN (SELECT * FROM {{ ref('offsets') }} WHERE score_offset IS NOT NULL) AS by_users
    ON base.user_id = by_users.user_id AND base.item_id = by_users.item_id
LEFT JOIN (SELECT * FROM {{ ref('swapped_offsets') }} WHERE score_offset IS NOT NULL) AS by_items
    ON base.user_id = by_items.item_id AND base.item_id = by_items.user_id
