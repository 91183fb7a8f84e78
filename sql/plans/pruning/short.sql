-- One row is a pair that has fewer than k candidates so far, with the range of reaches that is left.
SELECT wanted.user_id, wanted.item_id, 0 AS depth, wanted.depth AS below
FROM {{ wanted }} AS wanted
INNER JOIN {{ cuts }} AS cuts ON wanted.{{ me }} = cuts.{{ me }} AND wanted.depth = cuts.tier AND cuts.cut > 0
ANTI JOIN (
    SELECT user_id, item_id FROM {{ found }} AS candidates GROUP BY item_id, user_id HAVING count(*) >= {{ k }}
) AS filled ON wanted.user_id = filled.user_id AND wanted.item_id = filled.item_id
