-- One row is a text column of the items file: its id_form, and whether all its values are numbers
-- if the decimal mark is a point, and if it is a comma. Leading zeros make a column text.
{% import 'ingest/cells.sql' as cells %}
{% for index in indexes %}
{% if not loop.first %}
UNION ALL
{% endif %}
SELECT
    {{ index }} AS column_index,
    if(count(c{{ index }}) = 0, 2, max({{ cells.id_form('c' ~ index) }})) AS form,
    {% for mark, group in ('.,', ',.') %}
    bool_and(regexp_full_match(
        c{{ index }}, {{ '-?(0|[1-9]\\d{0,14}|[1-9]\\d{0,2}([' ~ group ~ ']\\d{3}){1,4})([' ~ mark ~ ']\\d+(E[+-]0\\d)?)?' }}
    )) AS fits_{{ loop.index }},
    {% endfor %}
    max(c{{ index }}) FILTER (regexp_matches(c{{ index }}, '[.,]')) AS marked
FROM item_texts
{% endfor %}
