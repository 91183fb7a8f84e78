-- Leaves one row a pair. Only rows whose pair shares its hash with another reach the window.
DELETE FROM {{ table }}
WHERE rowid IN (
    WITH events AS (
        SELECT
            user_id,
            item_id,
            rating,
            rated_at,
            rowid AS position
        FROM {{ table }}
        WHERE hash(user_id, item_id) IN (
            SELECT hash(user_id, item_id) AS pair
            FROM {{ table }}
            QUALIFY pair = lag(pair) OVER (ORDER BY pair)
        )
    )

    SELECT position FROM events
    EXCEPT
    SELECT position FROM ({{ include('store/latest_events', events='events' | safe) }}) AS latest
)
