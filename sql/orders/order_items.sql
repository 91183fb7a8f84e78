-- One row is an order and an item in it. Guests' orders count too.
{{ declare(key=['order_id', 'item_id'], per_rating=true) }}
SELECT DISTINCT order_id, item_id
FROM {{ ref('counted_events') }} AS events
WHERE order_id IS NOT NULL
