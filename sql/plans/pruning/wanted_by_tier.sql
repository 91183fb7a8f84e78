-- One row is a pair, with a range of reaches in which it should have well over k candidates.
SELECT
    pairs.user_id, pairs.item_id,
    CAST(greatest(peaks.tier - {{ deeper }}, {{ low_tier }}) AS TINYINT) AS depth,
    {{ top_tier + 1 }} AS below
FROM {{ pairs }} AS pairs
INNER JOIN {{ peaks }} AS peaks ON pairs.{{ other }} = peaks.{{ other }}
