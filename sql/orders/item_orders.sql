-- One row is an item, with how many orders hold it, and what share of all orders that is.
{{ declare(key=['item_id'], columns=['orders', 'share']) }}
SELECT
    item_id,
    count(*) AS orders,
    count(*) / (SELECT count(DISTINCT order_id) FROM {{ ref('order_items') }} AS every_line) AS share
FROM {{ ref('order_items') }} AS lines
GROUP BY item_id
