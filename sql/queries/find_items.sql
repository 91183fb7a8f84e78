-- One row is a name asked for, with the items that it names: by id or, failing that, by title.
-- Titles that look alike match, however their accents and spaces are encoded.
{% macro as_typed(text) %}replace({{ composed(text) }}, chr(160), ' '){% endmacro %}
WITH known AS (
    SELECT
        CAST(item_id AS STRING) AS id,
        {{ as_typed('items.title') }} AS title
    FROM {{ ref('items') }} AS items
    FULL JOIN {{ ref('item_popularity') }} AS popularity USING (item_id)
),

titled AS (
    SELECT
        title,
        {{ sorted_list('id') }} AS ids
    FROM known
    WHERE title IN (SELECT {{ as_typed('name') }} FROM {{ members(names) }} AS asked (name))
    GROUP BY title
)

SELECT
    asked.name,
    CASE WHEN known.id IS NOT NULL THEN {{ list_of('known.id') }} ELSE titled.ids END AS ids,
    known.title AS title_of_id
FROM {{ members(names) }} AS asked (name)
LEFT JOIN known ON asked.name = known.id
LEFT JOIN titled ON {{ as_typed('asked.name') }} = titled.title
