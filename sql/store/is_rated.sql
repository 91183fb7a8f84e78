-- The one row counts the stored ratings of the incoming pairs.
SELECT count(ratings.rating) AS rated
FROM ratings
SEMI JOIN incoming ON ratings.user_id = incoming.user_id AND ratings.item_id = incoming.item_id
