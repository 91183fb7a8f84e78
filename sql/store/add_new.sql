INSERT INTO ratings (user_id, item_id, rating, rated_at)
SELECT
    incoming.user_id,
    incoming.item_id,
    incoming.rating,
    incoming.rated_at
FROM incoming
ANTI JOIN ratings ON incoming.user_id = ratings.user_id AND incoming.item_id = ratings.item_id
