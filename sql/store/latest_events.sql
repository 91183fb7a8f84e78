-- One row is the event that counts for a user and an item: the latest, or among equals the last.
-- An undated event is older than any dated one. An event without a rating is an un-rating.
SELECT
    user_id,
    item_id,
    rating,
    rated_at,
    position
FROM {{ events }} AS events
QUALIFY row_number() OVER (
    PARTITION BY user_id, item_id
    ORDER BY rated_at DESC NULLS LAST, position DESC
) = 1
