SELECT user_id, item_id FROM {{ rows }} AS offsets
