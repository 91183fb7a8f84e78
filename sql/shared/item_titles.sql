{{ declare(key=['item_id'], columns=['title'], note='One row is an item, with its title.') }}
SELECT item_id, title FROM {{ ref('items') }} AS items
