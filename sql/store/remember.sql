-- Superseded rows join the history in their order. A row that comes again is kept once.
DELETE FROM uusql_history
USING ranked
WHERE
    uusql_history.user_id = ranked.user_id
    AND uusql_history.item_id = ranked.item_id
    AND uusql_history.rating IS NOT DISTINCT FROM ranked.rating
    AND uusql_history.rated_at IS NOT DISTINCT FROM ranked.rated_at;

INSERT INTO uusql_history (user_id, item_id, rating, rated_at)
SELECT
    user_id,
    item_id,
    rating,
    rated_at
FROM ranked
GROUP BY user_id, item_id, rating, rated_at
HAVING min(recency) > 1
ORDER BY max(position);
