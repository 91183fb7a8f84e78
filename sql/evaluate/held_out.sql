-- One row is a held-out rating, as a pair to score.
SELECT
    row_number() OVER () AS position,
    user_id AS shown_user,
    item_id AS shown_item,
    user_id,
    item_id,
    rating
FROM {{ split }}
WHERE fold = {{ fold }}
