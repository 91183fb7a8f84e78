-- One row is a user, with the mean and the population deviation of their ratings.
SELECT
    user_id,
    -- Equal ratings are their own mean: averaging ten ratings of 0.1 would leave a residue.
    CASE WHEN min(rating) = max(rating) THEN min(rating) ELSE avg(rating) END AS mean,
    CASE WHEN min(rating) = max(rating) THEN 0 ELSE stddev_pop(rating) END AS deviation,
    count(*) AS rating_count
FROM {{ ref('current_ratings') }}
GROUP BY user_id
