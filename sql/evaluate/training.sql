-- One row is a rating to train on: one whose pair is not held out.
SELECT
    ratings.user_id,
    ratings.item_id,
    ratings.rating,
    ratings.rated_at
FROM {{ ratings }} AS ratings
ANTI JOIN {{ test }} AS test ON ratings.user_id = test.user_id AND ratings.item_id = test.item_id
