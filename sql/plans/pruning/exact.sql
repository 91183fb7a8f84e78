-- One row is a pair whose nearest candidates were all fetched, with its score.
SELECT user_id, item_id, score, neighbors
FROM {{ scores }} AS scores
SEMI JOIN {{ pairs }} AS pairs USING (user_id, item_id)
