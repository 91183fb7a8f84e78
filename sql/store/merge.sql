-- Each pair's latest rating takes the place of the stored one.
MERGE INTO ratings
USING (SELECT * FROM ranked WHERE recency = 1 ORDER BY position) AS latest
ON ratings.user_id = latest.user_id AND ratings.item_id = latest.item_id
WHEN MATCHED AND (
    ratings.rating IS DISTINCT FROM latest.rating OR ratings.rated_at IS DISTINCT FROM latest.rated_at
) THEN UPDATE SET rating = latest.rating, rated_at = latest.rated_at
WHEN NOT MATCHED THEN
    INSERT (user_id, item_id, rating, rated_at)
    VALUES (latest.user_id, latest.item_id, latest.rating, latest.rated_at)
