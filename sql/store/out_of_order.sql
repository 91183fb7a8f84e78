-- A row whose pair does not come after the one before it. Without any, no pair is repeated.
SELECT TRUE AS found
FROM (
    SELECT
        user_id,
        item_id,
        lag(user_id) OVER () AS last_user,
        lag(item_id) OVER () AS last_item
    FROM ratings
) AS pairs
WHERE user_id < last_user OR (user_id = last_user AND item_id <= last_item)
LIMIT 1  -- noqa: AM09
