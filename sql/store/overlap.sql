-- The one row counts the incoming rows whose pair is stored already, and those of them with a date.
SELECT
    count(*) AS pairs,
    count(ratings.rated_at) AS dated_pairs
FROM ratings
SEMI JOIN incoming ON ratings.user_id = incoming.user_id AND ratings.item_id = incoming.item_id
