-- One row is a held-out rating, as a pair to score.
SELECT
    row_number() OVER () AS position,
    user_id AS shown_user,
    item_id AS shown_item,
    user_id,
    item_id,
    rating,
    rated_at
FROM {{ rows }} AS held_out
