SELECT stored_id AS user_id FROM {{ askers }} AS askers
