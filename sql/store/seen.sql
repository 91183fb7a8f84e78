-- The one row tells whether an item is known, and whether a rating lies among the stored ones.
-- Each search ends at the first row that it finds.
{% set id %}CAST({{ item }} AS {{ id_type(facts.text_items) }}){% endset %}
SELECT
    EXISTS (SELECT 1 FROM items WHERE item_id = {{ id }})
    OR EXISTS (SELECT 1 FROM ratings WHERE item_id = {{ id }}) AS item_is_known,
    EXISTS (SELECT 1 FROM ratings WHERE rating <= {{ rating }})
    AND EXISTS (SELECT 1 FROM ratings WHERE rating >= {{ rating }}) AS is_within
