-- The one row says what each text column of the items file holds: 0 or 1 for integers, as
-- id_form tells them, 2 for text, and -1 for other numbers. Leading zeros make a column text.
{% import 'load/cells.sql' as cells %}
SELECT
    {% for index in indexes %}
    CASE
        WHEN count(c{{ index }}) = 0 THEN 2
        WHEN
            max({{ cells.id_form('c' ~ index) }}) = 2
            AND bool_and(regexp_matches(c{{ index }}, '^-?(0|[1-9]\d{0,14})(\.\d+|,\d\d?)?$'))
            THEN -1
        ELSE max({{ cells.id_form('c' ~ index) }})
    END AS form_{{ index }},
    {% endfor %}
FROM item_texts
