-- One row is a rating, or an un-rating, from the input.
{% import 'ingest/cells.sql' as cells %}
SELECT
    {{ cells.id_value('user_cell', user_form) }} AS user_id,
    {{ cells.id_value('item_cell', item_form) }} AS item_id,
    rating,
    rated_at,
    position
FROM ({{ rows }}) AS parsed
WHERE fault IS NULL AND NOT is_empty
