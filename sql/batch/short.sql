-- One row is a pair that has fewer than k candidates so far, and may have more below its cut.
SELECT
    wanted.user_id,
    wanted.item_id,
    wanted.tier,
    wanted.cut,
    coalesce(counts.found, 0) AS found
FROM wanted
LEFT JOIN (
    SELECT
        user_id,
        item_id,
        count(*) AS found
    FROM candidates
    GROUP BY item_id, user_id
) AS counts ON wanted.user_id = counts.user_id AND wanted.item_id = counts.item_id
WHERE wanted.cut > -2 AND coalesce(counts.found, 0) < {{ k }}
