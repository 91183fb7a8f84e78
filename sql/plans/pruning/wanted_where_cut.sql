-- One row is a pair that loses candidates to a cut some tiers below its own.
SELECT cuts.{{ me }}, peaks.{{ other }}, cuts.tier AS depth
FROM {{ peaks }} AS peaks
INNER JOIN {{ cuts }} AS cuts ON peaks.tier - {{ deeper }} = cuts.tier AND cuts.cut > 0
