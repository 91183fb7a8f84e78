SELECT user_id, item_id, score, 0 AS neighbors FROM {{ rows }} AS best
