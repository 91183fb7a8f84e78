-- One row is an item that could still enter a user's top n: its ceiling reaches the n-th best score
-- among the seeds. The margin covers rounding, so that an item that ties is kept too.
SELECT user_id, item_id, score
FROM (
    SELECT ceilings.*
    FROM {{ ceilings }} AS ceilings
    LEFT JOIN (
        SELECT user_id, {{ below(least_of_highest('score', n), unit) }} AS bar
        FROM {{ seeds }} AS seeds
        GROUP BY user_id
        HAVING count(*) >= {{ n }}
    ) AS bars ON ceilings.user_id = bars.user_id
    WHERE coalesce(ceilings.score >= bars.bar, TRUE)
) AS reaching
ANTI JOIN {{ seeds }} AS seeds USING (user_id, item_id)
