-- One row is a pair to score, with the roles swapped.
SELECT
    item_id AS user_id,
    user_id AS item_id
FROM {{ ref('pairs') }}
