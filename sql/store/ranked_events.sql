-- One row is a rating or an un-rating. Of a pair's rows, that of recency 1 supersedes the others:
-- the last one if it has no date, and otherwise the latest, or among equals the last.
SELECT
    user_id,
    item_id,
    rating,
    rated_at,
    position,
    row_number() OVER (
        PARTITION BY user_id, item_id
        ORDER BY (is_last AND rated_at IS NULL) DESC, rated_at DESC NULLS LAST, position DESC
    ) AS recency
FROM (
    SELECT
        user_id,
        item_id,
        rating,
        rated_at,
        position,
        position = max(position) OVER (PARTITION BY user_id, item_id) AS is_last
    FROM {{ events }} AS given
) AS placed
