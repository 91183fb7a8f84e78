-- The one row tells whether an item is known. Each search ends at the first row that it finds.
SELECT
    EXISTS (SELECT 1 FROM items WHERE item_id = {{ item }})
    OR EXISTS (SELECT 1 FROM ratings WHERE item_id = {{ item }}) AS is_known
