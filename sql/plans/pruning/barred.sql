-- One row is a candidate that reaches the k-th highest similarity of its pair. Only where the next one
-- ties with that does it take a sort to tell which of them are the neighbors.
WITH contenders AS (SELECT user_id, item_id, neighbor_id, similarity, rating, centered FROM {{ unfiltered(rows) }} AS step)

SELECT contenders.*, bars.is_tied
FROM contenders
INNER JOIN (
    SELECT user_id, item_id, best[least(len(best), {{ k }})] AS bar, len(best) > {{ k }} AND best[-1] = best[-2] AS is_tied
    FROM (
        SELECT user_id, item_id, max(similarity, {{ k + 1 }}) AS best FROM contenders GROUP BY item_id, user_id
    ) AS heaps
) AS bars ON contenders.user_id = bars.user_id AND contenders.item_id = bars.item_id
WHERE contenders.similarity >= bars.bar
