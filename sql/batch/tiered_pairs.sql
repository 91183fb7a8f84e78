-- One row is a pair to score, with a tier at whose cut it should have well over k raters.
SELECT
    pairs.user_id,
    pairs.item_id,
    greatest(items.tier - {{ deeper }}, {{ low_tier }}) AS tier,
    {{ k }} AS found
FROM {{ ref('pairs') }} AS pairs
INNER JOIN {{ ref('item_codes') }} AS items ON pairs.item_id = items.code
WHERE items.tier IS NOT NULL
