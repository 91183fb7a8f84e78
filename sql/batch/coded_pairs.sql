-- One row is a pair asked about, under codes. An unknown item has code 0.
SELECT
    pairs.position,
    pairs.shown_user,
    pairs.shown_item,
    askers.user_id,
    coalesce(codes.code, 0) AS item_id
FROM {{ pairs }} AS pairs
INNER JOIN askers ON pairs.user_id = askers.id
LEFT JOIN {{ ref('item_codes') }} AS codes ON pairs.item_id = codes.id
ORDER BY askers.position
