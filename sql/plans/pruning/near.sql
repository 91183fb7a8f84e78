-- One row is a candidate down to the cut of its tier, or of one some tiers deeper.
-- Votes are joined in bands of tiers, each to just the neighbors within its lowest cut. Most votes
-- are in high tiers, whose cuts hold few neighbors, so most are turned away during the scan.
{% for first, last in bands %}
{% if not loop.first %}
UNION ALL
{% endif %}
SELECT near.{{ me }}, votes.{{ other }}, near.neighbor_id, near.similarity, votes.rating, votes.centered
FROM {{ votes }} AS votes
INNER JOIN (
    SELECT *, CAST(reach + {{ deeper }} AS TINYINT) AS highest_tier
    FROM {{ spread(reaches, me) }} AS reaches
    WHERE reach >= {{ first - deeper }}
) AS near ON votes.{{ me }} = near.neighbor_id AND votes.tier <= near.highest_tier
WHERE votes.tier BETWEEN {{ 0 if loop.first else first }} AND {{ last }}
{% endfor %}
