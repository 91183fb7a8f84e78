{{ declare(key=['item_id'], columns=['title']) }}
SELECT item_id, title FROM {{ ref('items') }} AS items
