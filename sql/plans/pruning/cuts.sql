-- One row is a {{ me }} and a tier, with the highest similarity that its cut leaves out, or 0 for none.
SELECT
    depths.{{ me }},
    CAST(tiers.tier AS TINYINT) AS tier,
    max(CASE WHEN depths.reach < tiers.tier THEN depths.highest ELSE 0e0 END) AS cut
FROM (SELECT {{ me }}, reach, max(highest) AS highest FROM {{ depths }} AS buckets GROUP BY {{ me }}, reach) AS depths
CROSS JOIN range({{ low_tier }}, {{ top_tier }} + 1) AS tiers (tier)
GROUP BY depths.{{ me }}, tiers.tier
