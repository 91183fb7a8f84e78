-- One row is a model, with its rating errors and its coverage of the held-out pairs.
-- All models' errors are over the same pairs, or they could not be compared: the pairs that model
-- {{ judge }} scores, with its prediction standing in where another has none.
WITH errors AS (
    SELECT
        own.variant,
        own.prediction,
        CASE
            WHEN judge.prediction IS NOT NULL
                THEN coalesce(own.prediction, judge.prediction) - test.rating
        END AS error
    FROM {{ predicted }} AS own
    INNER JOIN {{ test }} AS test ON own.position = test.position
    INNER JOIN {{ predicted }} AS judge ON own.position = judge.position AND judge.variant = {{ judge }}
)

SELECT
    variant,
    sqrt(avg(error * error)) AS rmse,
    avg(abs(error)) AS mae,
    count(prediction) / count(*) AS coverage
FROM errors
GROUP BY variant
