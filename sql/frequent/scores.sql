-- One row is a user and an item that they have had, scored by the weight of those events.
{{ declare(key=['user_id', 'item_id'], columns=['score', 'neighbors', 'baseline']) }}
SELECT user_id, item_id, weight AS score, 0 AS neighbors, weight AS baseline
FROM {{ own('pair_strengths') }} AS strengths
