SELECT user_id, item_id, found AS neighbors, {{ column }} AS score_offset FROM {{ bounds }} AS bounds
