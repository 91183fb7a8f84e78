SELECT neighbor_id AS item_id, item_id AS neighbor_id, similarity FROM {{ rows }} AS compared
