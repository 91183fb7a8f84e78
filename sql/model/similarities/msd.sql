-- One row is two users, the more similar the smaller their mean squared difference.
SELECT
    user_id,
    neighbor_id,
    count(*) AS shared,
    1 / (1 + avg((my_rating - their_rating) * (my_rating - their_rating))) AS similarity
FROM {{ ref('shared_ratings') }}
GROUP BY neighbor_id, user_id
