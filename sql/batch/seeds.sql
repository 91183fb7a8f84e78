-- One row is one of a user's most promising items that is sure to have a score.
SELECT
    user_id,
    unnest(
        max_by(
            { 'item_id': item_id, 'tier': tier, 'found': found }, baseline + spread * estimate, {{ seeds }}
        ),
        recursive := true
    )
FROM {{ baselines('bounds' | safe) }} AS bounds
WHERE found >= {{ min_neighbors }}
GROUP BY user_id
