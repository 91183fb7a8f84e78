-- A row of a repeated pair whose rows differ in a way that their times do not settle.
SELECT TRUE AS found
FROM (
    SELECT DISTINCT
        user_id,
        item_id,
        rating,
        rated_at
    FROM {{ rows }} AS repeats
) AS different
GROUP BY user_id, item_id
HAVING count(*) > greatest(1, count(DISTINCT rated_at))
LIMIT 1  -- noqa: AM09
