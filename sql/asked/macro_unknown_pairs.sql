-- One row is a pair asked about whose user or item has no ratings.
SELECT DISTINCT user_id, item_id
FROM {{ pairs }} AS pairs
ANTI JOIN {{ own('user_item_pairs') }} AS known USING (user_id, item_id)
