-- One row has the length of the vector of all of one {{ side }}'s centered ratings.
{{ declare(key=[me], columns=['norm', 'rating_count']) }}
SELECT {{ me }}, sqrt(sum(centered * centered)) AS norm, count(*) AS rating_count
FROM {{ own('centered') }} AS rated
GROUP BY {{ me }}
