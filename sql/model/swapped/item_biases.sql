-- One row is a user's bias, in the role of an item's.
SELECT
    user_id AS item_id,
    bias
FROM {{ ref('user_biases') }}
