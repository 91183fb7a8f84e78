-- One row is an item's bias, in the role of a user's.
SELECT
    item_id AS user_id,
    bias
FROM {{ ref('item_biases') }}
