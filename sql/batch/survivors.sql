-- One row is an item that could still enter a user's top n: its ceiling reaches the n-th best
-- score among the seeds. The margin covers rounding, so that an item that ties survives too.
WITH bars AS (
    SELECT
        user_id,
        max(score, {{ n }})[{{ n }}] AS bar
    FROM {{ ref('neighborhood_scores') }}
    GROUP BY user_id
),

hopefuls AS (
    SELECT
        bounds.*,
        coalesce(
            (bars.bar - 1e-6 * (1 + abs(bars.bar)) - bounds.baseline) / bounds.spread, '-inf'
        ) AS needed
    FROM {{ baselines('bounds' | safe) }} AS bounds
    LEFT JOIN bars ON bounds.user_id = bars.user_id
    WHERE bounds.ceiling >= needed
)

SELECT
    hopefuls.user_id,
    hopefuls.item_id,
    hopefuls.tier,
    hopefuls.found
FROM hopefuls
ANTI JOIN candidates
    ON hopefuls.user_id = candidates.user_id AND hopefuls.item_id = candidates.item_id
{% if not implicit %}
INNER JOIN {{ ref('item_peaks') }} AS peaks ON hopefuls.item_id = peaks.item_id
-- A closer ceiling: j missing raters rate at most the item's j highest, not j times its highest.
WHERE
    hopefuls.missing <= 0 OR hopefuls.found = 0 OR hopefuls.estimate >= hopefuls.needed
    OR list_max(list_transform(  -- noqa: LT01
        peaks.totals[:hopefuls.missing],
        lambda best, j: (hopefuls.total + hopefuls.cut * best) / (hopefuls.weight + hopefuls.cut * j)
    )) >= hopefuls.needed
{% endif %}
