-- One row is a pair, with the range of reaches in which to look for its candidates.
-- Where fewer than k were found at its tier's cut, the shortfall says how much deeper to go.
SELECT
    user_id, item_id,
    CAST(CASE
        WHEN found >= {{ k }} OR NOT is_cut THEN tier
        ELSE greatest({{ low_tier }}, tier - ceil(2 * log2({{ 1.4 * k }} / (found + 1))))
    END AS TINYINT) AS depth,
    {{ top_tier + 1 }} AS below
FROM {{ bounds }} AS bounds
SEMI JOIN {{ pairs }} AS pairs USING (user_id, item_id)
