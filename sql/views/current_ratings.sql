-- One row is the rating that counts for a user and an item.
WITH changed AS (
    -- Commands leave one row a pair and note the checksum. While it holds, nothing is superseded.
    SELECT count(*) = 0 AS by_sql
    FROM uusql_meta
    WHERE name = 'checksum' AND value = ({{ include('store/checksum') }})
),

events AS NOT MATERIALIZED (
    SELECT
        user_id,
        item_id,
        rating,
        rated_at,
        rowid AS position
    FROM ratings
    CROSS JOIN (SELECT 1 FROM changed WHERE by_sql) AS gate
)

SELECT
    user_id,
    item_id,
    rating,
    rated_at
FROM ratings
CROSS JOIN (SELECT 1 FROM changed WHERE NOT by_sql) AS gate
WHERE rating IS NOT NULL
UNION ALL
SELECT
    user_id,
    item_id,
    rating,
    rated_at
FROM ({{ include('store/latest_events', events='events' | safe) }}) AS latest
WHERE rating IS NOT NULL
