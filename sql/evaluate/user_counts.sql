-- The one row counts the users of the training part, the held-out ones, and those only held out.
WITH trained AS (
    SELECT DISTINCT user_id FROM {{ ref('current_ratings') }} AS rated
)

SELECT
    (SELECT count(*) FROM trained) AS trained,
    count(DISTINCT test.shown_user) AS held_out,
    count(DISTINCT test.shown_user) FILTER (trained.user_id IS NULL) AS newcomers
FROM {{ test }} AS test
LEFT JOIN trained ON test.user_id = trained.user_id
