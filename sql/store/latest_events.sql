-- One row is the rating, or the un-rating, that supersedes the others of its user and item.
SELECT
    user_id,
    item_id,
    rating,
    rated_at,
    position
FROM ({{ include('store/ranked_events', events=events) }}) AS ranked
WHERE recency = 1
