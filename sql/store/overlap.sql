-- The one row counts the incoming pairs that are stored already with a date.
SELECT count(ratings.rated_at) AS dated_pairs
FROM ratings
SEMI JOIN ({{ events }}) AS incoming USING (user_id, item_id)
