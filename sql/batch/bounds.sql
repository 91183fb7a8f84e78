-- One row is a user and an unrated item, with an estimate of its score and a ceiling on it.
-- Both come from plain sums over the raters down to the cut, so nothing is sorted.
--
-- With `found` < k of them, the neighbors are those and up to k - found more, who weigh less than
-- the cut and rate at most the item's highest. A weighted mean is largest with all of them in at
-- full weight, or none.
--
-- With `found` > k, the neighbors are the heaviest k, and hold a share p >= k / found of the
-- weight. By Cauchy-Schwarz their mean is within sqrt((1 - p) / p) deviations of the mean of all.
--
-- With implicit feedback, a missing rater adds less than the cut and a surplus one takes off more.
WITH sums AS (
    SELECT
        user_id,
        item_id,
        CAST(count(*) AS INTEGER) AS found,
        sum(similarity) AS weight,
        sum(similarity * centered) AS total,
        sum(similarity * centered * centered) AS squares
    FROM {{ ref('near_ratings') }}
    GROUP BY item_id, user_id
),

pairs AS (
    SELECT
        cuts.user_id,
        peaks.item_id,
        cuts.tier,
        greatest(cuts.cut, 0) AS cut,
        peaks.highest,
        coalesce(sums.found, 0) AS found,
        least({{ k }}, peaks.raters) - coalesce(sums.found, 0) AS missing,
        coalesce(sums.weight, 0) AS weight,
        coalesce(sums.total, 0) AS total,
        sums.squares,
        sums.total / sums.weight AS mean
    FROM {{ ref('item_peaks') }} AS peaks
    INNER JOIN cuts ON greatest(peaks.tier, {{ low_tier }}) = cuts.tier
    LEFT JOIN sums ON cuts.user_id = sums.user_id AND peaks.item_id = sums.item_id
    WHERE sums.found >= {{ min_neighbors }} OR cuts.cut > -2
)

SELECT
    pairs.* EXCLUDE (highest, squares, mean),
    {% if implicit %}
    pairs.weight + pairs.missing * pairs.cut AS estimate,
    pairs.weight + pairs.missing * pairs.cut AS ceiling
    {% else %}
    pairs.mean AS estimate,
    CASE
        WHEN pairs.found = 0 THEN pairs.highest
        WHEN pairs.missing >= 0
            THEN greatest(
                pairs.mean,
                (pairs.total + pairs.cut * pairs.missing * pairs.highest)
                / (pairs.weight + pairs.cut * pairs.missing)
            )
        ELSE
            pairs.mean + sqrt(
                greatest(pairs.squares / pairs.weight - pairs.mean * pairs.mean, 0)
                * -pairs.missing / {{ k }}
            )
    END AS ceiling
    {% endif %}
FROM pairs
ANTI JOIN own_ratings ON pairs.user_id = own_ratings.user_id AND pairs.item_id = own_ratings.item_id
{% if filtered %}
SEMI JOIN allowed_items ON pairs.item_id = allowed_items.item_id
{% endif %}
