-- One row is an item of the items file. Of several rows with one id, the last counts.
-- A column's form is that of id_form or, for other numbers, its decimal mark.
{% import 'ingest/cells.sql' as cells %}
SELECT
    {% for name, index, form in columns %}
    {% if index is none %}
    CAST(NULL AS STRING) AS {{ name }},
    {% elif form is string %}
    {{ cells.number('c' ~ index, form) }} AS {{ name }},
    {% else %}
    {{ cells.id_value('c' ~ index, form) }} AS {{ name }},
    {% endif %}
    {% endfor %}
FROM item_texts
WHERE c{{ id }} IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY {{ cells.id_value('c' ~ id, id_form) }} ORDER BY position DESC) = 1
ORDER BY position
