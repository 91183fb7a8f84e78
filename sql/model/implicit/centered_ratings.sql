-- One row is a user and an item that they touched. Each such pair counts as 1.
SELECT
    user_id,
    item_id,
    1e0 AS rating,
    1e0 AS centered
FROM {{ ref('current_ratings') }}
