-- One row is the rating that counts for a pair, while the table has no superseded rows.
SELECT
    user_id,
    item_id,
    rating,
    rated_at
FROM {{ schema | default('') | safe }}ratings
WHERE rating IS NOT NULL
