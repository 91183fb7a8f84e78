-- One row is an item in another system's list. An item that is there twice has its better place.
WITH placed AS (
    SELECT
        user_id,
        any_value(item_id) AS item_id,
        min(({{ sign }} * rating, position)) AS place
    FROM ({{ pairs }}) AS pairs
    GROUP BY user_id, shown_item
)

SELECT
    user_id,
    row_number() OVER (PARTITION BY user_id ORDER BY place) AS rank,
    item_id
FROM placed
