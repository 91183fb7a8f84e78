-- One row is a rated item that meets a condition on the items' columns.
{{ declare(key=['item_id'], volatile=true) }}
SELECT DISTINCT item_id
FROM (
    SELECT *
    FROM (SELECT item_id FROM {{ ref('item_popularity') }}) AS rated
    LEFT JOIN {{ ref('items') }} AS items USING (item_id)
) AS items
WHERE (
    {{ condition }}
)
