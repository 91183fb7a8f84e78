-- An incoming row replaces the stored one, unless both are dated and the incoming one is older.
UPDATE ratings
SET rating = incoming.rating, rated_at = incoming.rated_at
FROM incoming
WHERE
    ratings.user_id = incoming.user_id
    AND ratings.item_id = incoming.item_id
    AND NOT coalesce(incoming.rated_at < ratings.rated_at, FALSE)
