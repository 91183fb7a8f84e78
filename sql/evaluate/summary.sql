-- One row is a model, a cutoff and a metric: the mean over the folds, and the difference from the
-- best model's. Each has the half-width of its 95% interval, with users as the units that vary.
WITH folds AS (
    SELECT
        entry, n, metric, fold,
        sum(total) / sum(weight) AS mean,
        sum(weight) AS fold_weight,
        count(*) OVER (PARTITION BY entry, n, metric) AS fold_count
    FROM {{ scores }} AS scores
    GROUP BY entry, n, metric, fold
    HAVING sum(weight) > 0
),

means AS (
    SELECT entry, n, metric, avg(if(metric = 'rmse', sqrt(mean), mean)) AS value
    FROM folds
    GROUP BY entry, n, metric
),

bests AS (
    SELECT n, metric, entry AS best, value AS best_value
    FROM means
    QUALIFY row_number() OVER (
        PARTITION BY n, metric ORDER BY round(if(metric IN {{ lower_is_better }}, value, -value), 12), entry
    ) = 1
),

-- How far one user moves the mean, to first order. A user who is in several folds counts once.
pulls AS (
    SELECT
        entry, n, metric, shown_user,
        sum(
            (total - mean * weight) / fold_weight / fold_count
            / if(metric = 'rmse' AND mean > 0, 2 * sqrt(mean), 1)
        ) AS pull
    FROM {{ scores }} AS scores
    INNER JOIN folds USING (entry, n, metric, fold)
    GROUP BY entry, n, metric, shown_user
),

spreads AS (
    SELECT
        own.entry, own.n, own.metric,
        nullif(count(*) - 1, 0) AS freedom,
        sqrt(count(*) * var_samp(own.pull)) AS standard_error,
        sqrt(count(*) * var_samp(own.pull - rival.pull)) AS paired_error,
        -- Student's t at 97.5%, by the first terms of its expansion.
        1.959964 + 2.372272 / freedom + 2.822499 / pow(freedom, 2) + 2.555850 / pow(freedom, 3) AS t
    FROM pulls AS own
    INNER JOIN bests ON own.n = bests.n AND own.metric = bests.metric
    LEFT JOIN pulls AS rival
        ON
            bests.best = rival.entry
            AND own.n = rival.n
            AND own.metric = rival.metric
            AND own.shown_user = rival.shown_user
    GROUP BY own.entry, own.n, own.metric
)

SELECT
    entry, n, metric, value,
    t * standard_error AS margin,
    value - best_value AS diff,
    t * paired_error AS diff_margin
FROM means
INNER JOIN bests USING (n, metric)
INNER JOIN spreads USING (entry, n, metric)
