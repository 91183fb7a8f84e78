-- One row is a pair, with the range of similarities in which to look for its raters next.
-- Where fewer than k were found at a tier's cut, the shortfall says how much deeper to go.
SELECT
    pairs.user_id,
    pairs.item_id,
    cuts.tier,
    cuts.cut,
    {% if again %}pairs.cut{% else %}CAST('inf' AS DOUBLE){% endif %} AS above
FROM {{ ref('source') }} AS pairs
INNER JOIN cuts
    ON
        pairs.user_id = cuts.user_id
        AND cuts.tier = CASE
            WHEN pairs.found >= {{ k }} THEN pairs.tier
            ELSE greatest({{ low_tier }}, pairs.tier - ceil(2 * log2({{ reach * k }} / (pairs.found + 1))))
        END
