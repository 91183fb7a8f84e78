-- The one row says whether some id in `items` is not an integer.
SELECT bool_or(NOT coalesce({{ is_integer('CAST(item_id AS STRING)') }}, FALSE)) AS has_text
FROM items
WHERE item_id IS NOT NULL
