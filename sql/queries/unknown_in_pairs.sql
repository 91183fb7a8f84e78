-- The one row counts the pairs whose user, and those whose item, has no ratings.
SELECT
    count(*) FILTER (user_id NOT IN (SELECT known.user_id FROM {{ ref('user_means') }} AS known)) AS users,
    count(*) FILTER (item_id NOT IN (SELECT known.item_id FROM {{ ref('item_popularity') }} AS known))
        AS items
FROM {{ pairs }} AS pairs
