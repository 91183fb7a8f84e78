-- One row is an item of the training part, with its novelty: -log2 of the share of users who have it.
WITH owners AS (
    SELECT item_id, count(*) AS users
    FROM {{ ref('current_ratings') }} AS rated
    GROUP BY item_id
),

everyone AS (
    SELECT count(DISTINCT user_id) AS users FROM {{ ref('current_ratings') }} AS rated
)

SELECT
    item_id,
    log2(everyone.users / coalesce(owners.users, 1)) AS novelty
FROM {{ ref('item_popularity') }} AS popularity
LEFT JOIN owners USING (item_id)
CROSS JOIN everyone
