SELECT user_id, item_id, 0 AS depth, {{ top_tier + 1 }} AS below FROM {{ pairs }} AS pairs
