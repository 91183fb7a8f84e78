-- One row is an item whose title has every word asked for, whatever the case and accents.
-- An item without a title is found by its id. The most rated come first.
{% macro folded(text) %}replace(strip_accents(lower({{ text | safe }})), 'ß', 'ss'){% endmacro %}
WITH words AS (
    SELECT list({{ folded('word') }}) AS wanted
    FROM unnest({{ words }}) AS asked (word)
)

SELECT
    item_id,
    items.title,
    coalesce(popularity.rating_count, 0) AS rating_count
FROM {{ ref('items') }} AS items
FULL JOIN {{ ref('item_popularity') }} AS popularity USING (item_id)
CROSS JOIN words
WHERE
    list_bool_and([
        contains({{ folded('coalesce(items.title, CAST(item_id AS STRING))') }}, word)
        FOR word IN words.wanted
    ])
ORDER BY coalesce(popularity.rating_count, 0) DESC, {{ id_order('item_id', text_items) }}
LIMIT {{ n }}
