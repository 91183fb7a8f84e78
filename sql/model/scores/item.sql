-- One row is a user and an item, scored by the swapped steps and swapped back.
SELECT
    item_id AS user_id,
    user_id AS item_id,
    neighbors,
    baseline,
    score
FROM {{ ref('swapped_neighborhood_scores') }}
