-- The one row tells the ends of the stored ratings, and whether an item is known.
{% set id %}{{ item }}{% endset %}
SELECT
    min(rating) AS lowest,
    max(rating) AS highest,
    bool_or(item_id = {{ as_id(id, text_items) }})
    OR EXISTS (SELECT 1 FROM items WHERE items.item_id = {{ as_id(id, text_items) }}) AS item_is_known
FROM ratings
