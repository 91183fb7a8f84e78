-- One row is a pair among the contenders that has no stored row.
SELECT
    user_id,
    item_id
FROM ranked
GROUP BY user_id, item_id
HAVING min(position) > -4611686018427387904
