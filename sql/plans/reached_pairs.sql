-- One row is a user and an item that a side has an offset for, or that leads without one.
SELECT user_id, item_id FROM {{ reached }} AS reached
UNION
SELECT user_id, item_id FROM {{ leaders }} AS leaders
