-- One row is two different items that share an order. The lift is how many times as often as chance
-- they do. The similarity is their cosine without one shared order, which may always be an accident.
{{ declare(key=['item_id', 'neighbor_id'], columns=['similarity', 'shared', 'lift'], neighbors='item_id') }}
SELECT
    pairs.item_id,
    pairs.neighbor_id,
    round((pairs.shared - 1) / sqrt(mine.orders * theirs.orders), 12) AS similarity,
    pairs.shared,
    pairs.shared / (mine.orders * theirs.share) AS lift
FROM (
    SELECT mine.item_id, theirs.item_id AS neighbor_id, count(*) AS shared
    FROM {{ ref('order_items') }} AS theirs
    INNER JOIN {{ own('order_items') }} AS mine USING (order_id)
    GROUP BY theirs.item_id, mine.item_id
) AS pairs
INNER JOIN {{ own('item_orders') }} AS mine ON pairs.item_id = mine.item_id
INNER JOIN {{ ref('item_orders') }} AS theirs ON pairs.neighbor_id = theirs.item_id
WHERE pairs.item_id <> pairs.neighbor_id
