-- One row is a rated item, with the running totals of its k highest centered ratings.
SELECT
    item_id,
    tier,
    raters,
    best[1] AS highest,
    [list_sum(best[:count]) FOR count IN range(1, len(best) + 1)] AS totals
FROM (
    SELECT
        item_id,
        any_value(tier) AS tier,
        count(*) AS raters,
        max(centered, {{ k }}) AS best
    FROM {{ ref('centered_ratings') }}
    GROUP BY item_id
) AS items
