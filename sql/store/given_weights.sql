-- One row is a weight that was fitted elsewhere, between two ids that this database can hold.
SELECT
    CAST(item_id AS {{ id_type(text_items) }}) AS item_id,
    CAST(neighbor_id AS {{ id_type(text_items) }}) AS neighbor_id,
    weight
FROM {{ given }} AS given
{% if not text_items %}
WHERE {{ is_integer('CAST(item_id AS STRING)') }} AND {{ is_integer('CAST(neighbor_id AS STRING)') }}
{% endif %}
