SELECT DISTINCT item_id FROM {{ pairs }} AS pairs
