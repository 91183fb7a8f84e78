-- One row is a rating of an item in the batch. Unlike a semi join, this join tells the planner
-- how narrow the range of ids is.
SELECT ratings.*
FROM {{ ref('swapped_centered_ratings') }} AS ratings
INNER JOIN targets ON ratings.user_id = targets.user_id
