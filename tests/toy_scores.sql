-- One row is a user and an item, scored by the item's mean rating.
{{ declare(key=['user_id', 'item_id'], columns=['score', 'neighbors', 'baseline']) }}
SELECT user_id, item_id, means.mean + {{ bonus }} AS score, 0 AS neighbors, means.mean + {{ bonus }} AS baseline
FROM {{ own('user_item_pairs') }} AS pairs
INNER JOIN {{ ref('item_means') }} AS means USING (item_id)
