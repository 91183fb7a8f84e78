-- The rows of an export, in their final order.
SELECT *
FROM {{ rows }}
ORDER BY {{ id_order(key, is_text) }}, rank
