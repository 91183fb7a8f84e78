-- One row is two different items that share a user, with their similarity.
SELECT
    user_id AS item_id,
    neighbor_id,
    similarity
FROM {{ ref('swapped_user_similarities') }}
