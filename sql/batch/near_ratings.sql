-- One row is a candidate down to the cut of its item's tier, or of one some tiers deeper.
-- Items are joined in bands of tiers, each to just the users within its lowest cut. Most ratings
-- are of popular items, whose cuts hold few users, so most are turned away during the scan.
{% for tiers in bands %}
{% if not loop.first %}
UNION ALL
{% endif %}
SELECT
    near.user_id,
    votes.item_id,
    near.neighbor_id,
    near.similarity,
    votes.rating,
    votes.centered
FROM {{ ref('centered_ratings') }} AS votes
INNER JOIN (
    SELECT
        similar_users.*,
        -- The highest tier whose cut holds this neighbor.
        CAST(CASE
            {% for tier in tiers | reverse %}
            WHEN similar_users.similarity >= band.cut_{{ tier }} THEN {{ tier }}
            {% endfor %}
        END AS TINYINT) AS reach
    FROM similar_users
    INNER JOIN (
        SELECT
            {% for tier in tiers %}
            max(cut) FILTER (tier = {{ [tier - deeper, low_tier] | max }}) AS cut_{{ tier }},
            {% endfor %}
            user_id
        FROM cuts
        GROUP BY user_id
    ) AS band
        ON similar_users.user_id = band.user_id AND similar_users.similarity >= band.cut_{{ tiers[0] }}
) AS near ON votes.user_id = near.neighbor_id AND votes.tier <= near.reach
WHERE votes.tier BETWEEN {{ 0 if loop.first else tiers[0] }} AND {{ tiers[-1] }}
{% endfor %}
