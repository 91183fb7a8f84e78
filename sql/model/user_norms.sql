-- One row is a user, with the length of the vector of all their centered ratings.
SELECT
    user_id,
    sqrt(sum(centered * centered)) AS norm,
    count(*) AS rating_count
FROM {{ ref('centered_ratings') }}
GROUP BY user_id
