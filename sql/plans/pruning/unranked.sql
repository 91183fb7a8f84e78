-- One row is a neighbor, without its rank.
SELECT user_id, item_id, similarity, centered FROM {{ barred }} AS barred WHERE NOT is_tied
UNION ALL
SELECT user_id, item_id, similarity, centered FROM {{ sorted }} AS sorted_out
