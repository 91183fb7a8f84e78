-- One row is two users, with the correlation of their ratings of the items that they share.
SELECT
    user_id,
    neighbor_id,
    count(*) AS shared,
    covar_pop(my_rating, their_rating)
    / nullif(sqrt(var_pop(my_rating) * var_pop(their_rating)), 0) AS similarity
FROM {{ ref('shared_ratings') }}
GROUP BY neighbor_id, user_id
-- Ratings that do not vary correlate with nothing.
HAVING min(my_rating) < max(my_rating) AND min(their_rating) < max(their_rating)
