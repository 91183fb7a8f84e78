-- One row has one {{ side }}'s mean rating, and the population deviation.
{{ declare(key=[me], columns=['mean', 'deviation', 'rating_count'], apart=true) }}
SELECT
    {{ me }},
    -- Equal ratings are their own mean: averaging ten ratings of 0.1 would leave a residue.
    CASE WHEN min(rating) = max(rating) THEN min(rating) ELSE avg(rating) END AS mean,
    CASE WHEN min(rating) = max(rating) THEN 0 ELSE stddev_pop(rating) END AS deviation,
    count(*) AS rating_count
FROM {{ own('current_ratings') }} AS rated
GROUP BY {{ me }}
