-- One row is a user and an item: the bias baseline plus a weighted sum of both sides' offsets.
-- A side with too few neighbors adds nothing. Unlike a join, a union lets a filter reach all three.
{{ declare(key=['user_id', 'item_id'], columns=['score', 'neighbors', 'baseline']) }}
SELECT user_id, item_id, sum(part) AS score, CAST(sum(neighbors) AS BIGINT) AS neighbors, max(baseline) AS baseline
FROM (
    SELECT user_id, item_id, baseline AS part, 0 AS neighbors, baseline
    FROM {{ own('bias_scores') }} AS base
    UNION ALL
    SELECT user_id, item_id, {{ user_weight }} * score_offset AS part, neighbors, NULL AS baseline
    FROM {{ own('user_offsets') }} AS by_users
    WHERE score_offset IS NOT NULL
    UNION ALL
    SELECT user_id, item_id, {{ item_weight }} * score_offset AS part, neighbors, NULL AS baseline
    FROM {{ own('item_offsets') }} AS by_items
    WHERE score_offset IS NOT NULL
) AS parts
GROUP BY item_id, user_id
HAVING max(baseline) IS NOT NULL
