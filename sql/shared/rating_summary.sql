-- The one row describes all ratings.
{{ declare(key=[], columns=['mean', 'deviation', 'largest']) }}
SELECT avg(rating) AS mean, stddev_pop(rating) AS deviation, max(abs(rating)) AS largest
FROM {{ ref('current_ratings') }} AS rated
