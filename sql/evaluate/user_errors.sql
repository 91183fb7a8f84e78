-- One row is a model, a user and a measure of errors: a total, over `weight` of the user's pairs.
-- Errors can be compared only over the same pairs. Those are the pairs that every model scores or,
-- where one model stands in for what the others lack, the pairs that it scores.
WITH pairs AS (
    SELECT
        position,
        count(prediction) = count(*) AS is_shared,
        any_value(prediction) FILTER (entry = {{ stand_in }}) AS stand_in
    FROM {{ predicted }} AS predicted
    GROUP BY position
),

errors AS (
    SELECT
        own.entry,
        test.shown_user,
        own.prediction,
        CASE
            WHEN pairs.is_shared OR pairs.stand_in IS NOT NULL
                THEN coalesce(own.prediction, pairs.stand_in) - test.rating
        END AS error
    FROM {{ predicted }} AS own
    INNER JOIN {{ test }} AS test ON own.position = test.position
    INNER JOIN pairs ON own.position = pairs.position
),

users AS (
    SELECT
        entry,
        shown_user,
        unnest(['rmse', 'mae', 'coverage']) AS metric,
        unnest([sum(error * error), sum(abs(error)), count(prediction)]) AS total,
        unnest([count(error), count(error), count(*)]) AS weight
    FROM errors
    GROUP BY entry, shown_user
)

SELECT
    users.entry,
    cutoffs.n,
    users.shown_user,
    users.metric,
    coalesce(users.total, 0) AS total,
    users.weight
FROM users
CROSS JOIN unnest({{ cutoffs }}) AS cutoffs (n)
