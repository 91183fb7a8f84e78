-- One row is a score for an item that the user has not rated.
SELECT scores.*
FROM {{ ref('scores') }} AS scores
ANTI JOIN {{ ref('own_ratings') }} AS rated
    ON scores.user_id = rated.user_id AND scores.item_id = rated.item_id
WHERE scores.score IS NOT NULL
