-- One row is a moment at which one of the last periods starts. All have about as many events.
WITH quantiles AS (
    SELECT
        min(rated_at) AS oldest,
        quantile_disc(rated_at, {{ shares }}) AS starts
    FROM {{ ref('counted_events') }} AS events
)

SELECT DISTINCT moment
FROM (SELECT oldest, unnest(starts) AS moment FROM quantiles) AS moments
WHERE moment > oldest
ORDER BY moment
