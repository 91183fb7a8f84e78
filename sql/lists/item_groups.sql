-- One row is an item, with the value by which lists are capped. An item without one is never capped.
{{ declare(key=['item_id'], columns=['item_group']) }}
SELECT item_id, min({{ column }}) AS item_group
FROM {{ ref('items') }} AS items
WHERE {{ column }} IS NOT NULL
GROUP BY item_id
