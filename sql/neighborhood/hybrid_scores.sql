-- One row is a user and an item: the bias baseline plus a weighted sum of both sides' offsets.
-- A side with too few neighbors adds nothing.
{{ declare(key=['user_id', 'item_id'], columns=['score', 'neighbors', 'baseline']) }}
SELECT
    user_id,
    item_id,
    base.baseline
    + {{ user_weight }} * coalesce(by_users.score_offset, 0)
    + {{ item_weight }} * coalesce(by_items.score_offset, 0) AS score,
    coalesce(by_users.neighbors, 0) + coalesce(by_items.neighbors, 0) AS neighbors,
    base.baseline
FROM {{ own('bias_scores') }} AS base
LEFT JOIN (SELECT * FROM {{ own('user_offsets') }} WHERE score_offset IS NOT NULL) AS by_users USING (user_id, item_id)
LEFT JOIN (SELECT * FROM {{ own('item_offsets') }} WHERE score_offset IS NOT NULL) AS by_items USING (user_id, item_id)
