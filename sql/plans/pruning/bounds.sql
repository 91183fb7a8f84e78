-- One row is a user and an item, with an estimate of their offset and a ceiling on it.
-- Both come from plain sums over the votes down to the cut, so nothing is sorted.
--
-- With `found` < k of them, the neighbors are those and up to k - found more, who weigh at most the
-- cut. These add at most `gain`, and to do so they weigh at least gain / highest. A weighted mean is
-- largest with all of that, or none.
--
-- With implicit feedback a missing vote adds at most cut * highest, and a surplus one takes off at
-- least cut * lowest, unless a user's formula has made it negative.
{% from 'plans/pruning/surplus.sql' import of_all_votes, surplus_ceiling with context %}
WITH votes AS (
    SELECT {{ me }}, {{ other }}, similarity, centered FROM {{ near }} AS near
    UNION ALL
    -- Where something was cut off, even a pair without a vote so far may have a score.
    SELECT cuts.{{ me }}, peaks.{{ other }}, NULL AS similarity, NULL AS centered
    FROM {{ peaks }} AS peaks
    INNER JOIN {{ cuts }} AS cuts ON peaks.tier = cuts.tier AND cuts.cut > 0
),

sums AS (
    SELECT
        {{ me }},
        {{ other }},
        {% if not implicit %}
        coalesce(sum(similarity), 0) AS weight,
        sum(similarity * centered * centered) AS squares,
        {% endif %}
        CAST(count(similarity) AS INTEGER) AS found,
        coalesce(sum(similarity * centered), 0) AS total
    FROM votes
    GROUP BY {{ other }}, {{ me }}
),

pairs AS (
    SELECT
        sums.*, cuts.tier, cuts.cut, peaks.lowest, peaks.highest,
        least({{ k }}, peaks.voters) - sums.found AS missing,
        cuts.cut * least((least({{ k }}, peaks.voters) - sums.found) * peaks.highest, peaks.gains) AS gain
    FROM sums
    INNER JOIN {{ peaks }} AS peaks ON sums.{{ other }} = peaks.{{ other }}
    INNER JOIN {{ cuts }} AS cuts ON sums.{{ me }} = cuts.{{ me }} AND peaks.tier = cuts.tier
    WHERE sums.found >= {{ min_neighbors }} OR cuts.cut > 0
)

{% if implicit %}
{% set estimate -%}
total + CASE WHEN missing >= 0 THEN greatest(gain, 0) WHEN lowest >= 0 THEN missing * cut * lowest ELSE 1e100 END
{%- endset %}
{% set ceiling = estimate %}
{% else %}
{% set estimate = of_all_votes %}
{% set ceiling -%}
CASE
    WHEN missing < 0 THEN {{ surplus_ceiling }}
    WHEN missing = 0 OR cut = 0 THEN {{ estimate }}
    WHEN highest <= 0 THEN 0e0
    ELSE greatest(
        {{ estimate }},
        (total + gain) / (weight + {{ offset_damping }} + CASE WHEN total + gain > 0 THEN gain / highest ELSE missing * cut END),
        -- With too few neighbors there is no offset, which the hybrid takes as 0.
        CASE WHEN found < {{ min_neighbors }} THEN 0e0 END
    )
END
{%- endset %}
{% endif %}
SELECT
    user_id, item_id, tier, found, cut > 0 AS is_cut,
    CASE WHEN found >= {{ min_neighbors }} THEN {{ estimate }} END AS estimate,
    {{ ceiling }} AS ceiling
FROM pairs
