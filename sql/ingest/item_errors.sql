-- A spreadsheet's error says that a value is lacking, and must not turn a column of numbers to text.
{% import 'ingest/cells.sql' as cells %}
UPDATE item_texts
SET
    {% for index in texts %}
    c{{ index }} = if({{ cells.is_error('c' ~ index) }}, NULL, c{{ index }}){{ ',' | safe if not loop.last else '' | safe }}
    {% endfor %}
WHERE {% for index in texts %}{{ cells.is_error('c' ~ index) }} OR {% endfor %}FALSE
