-- One row is a candidate down to the cut of its tier, or of one some tiers deeper. The few votes are
-- repeated for each reach that holds them, so that one scan of the neighbors has only equals to find.
{% set needed %}greatest(tier - {{ deeper }}, {{ low_tier }}){% endset %}
SELECT near.{{ me }}, votes.{{ other }}, near.neighbor_id, near.similarity, votes.rating, votes.centered
FROM {{ reaches }} AS near
INNER JOIN (SELECT *, {{ each_from(needed, top_tier) }} AS reach FROM {{ votes }} AS own) AS votes
    ON
        {{ packed('near.neighbor_id', 'near.reach', top_tier + 1) }}
        = {{ packed('votes.' ~ me, 'votes.reach', top_tier + 1) }}
