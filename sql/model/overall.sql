-- The one row describes all ratings.
SELECT
    avg(rating) AS mean,
    stddev_pop(rating) AS deviation,
    min(rating) AS lowest,
    max(rating) AS highest
FROM {{ ref('current_ratings') }}
