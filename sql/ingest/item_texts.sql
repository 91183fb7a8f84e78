-- One row is a row of the items file that is not blank.
{% import 'ingest/cells.sql' as cells %}
SELECT *
FROM (
    SELECT
        row_number() OVER () AS position,
        {% for index in indexes %}
        {% if index == id %}
        {{ cells.cleaned_id('CAST(c' ~ index ~ ' AS STRING)', true) }} AS c{{ index }},
        {% elif index in texts %}
        {{ cells.cleaned('CAST(c' ~ index ~ ' AS STRING)', true) }} AS c{{ index }},
        {% else %}
        c{{ index }},
        {% endif %}
        {% endfor %}
    FROM {{ source }} AS source
) AS texts
WHERE {% for index in indexes %}c{{ index }} IS NOT NULL OR {% endfor %}FALSE
