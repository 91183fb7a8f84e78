-- One row is an item under its code.
SELECT
    code AS item_id,
    id AS shown_item,
    title
FROM {{ ref('item_codes') }}
