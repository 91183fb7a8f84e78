-- One row is a user and a tier, with the similarity down to which an item of that tier can be
-- expected to have {{ expected }} raters. A cut of -2 takes everyone. Any cut would be correct: a good
-- one only saves work.
WITH buckets AS (
    SELECT
        near.user_id,
        CAST(floor(near.similarity * {{ buckets }}) AS INTEGER) AS bucket,
        sum(norms.rating_count) AS ratings
    FROM similar_users AS near
    INNER JOIN {{ ref('user_norms') }} AS norms ON near.neighbor_id = norms.user_id
    GROUP BY near.user_id, bucket
),

depths AS (
    SELECT
        user_id,
        bucket / {{ buckets }} AS cut,
        sum(CAST(ratings AS DOUBLE)) OVER (PARTITION BY user_id ORDER BY bucket DESC) AS ratings
    FROM buckets
)

SELECT
    depths.user_id,
    CAST(tiers.tier AS TINYINT) AS tier,
    coalesce(max(depths.cut) FILTER (
        tiers.tier > {{ low_tier }}
        AND depths.ratings >= {{ expected }} * {{ ratings }} / pow(2, tiers.tier / 2)
    ), -2) AS cut
FROM depths
CROSS JOIN range({{ low_tier }}, {{ top_tier }} + 1) AS tiers (tier)
GROUP BY depths.user_id, tiers.tier
