SELECT DISTINCT user_id, item_id FROM {{ pairs }} AS pairs
