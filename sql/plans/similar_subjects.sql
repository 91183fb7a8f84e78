-- One row is a user or an item to compare with the others, with about how many rows that takes.
{% set own_id %}{% if codes %}codes.code{% else %}asked.user_id{% endif %}{% endset %}
SELECT
    row_number() OVER (ORDER BY {{ own_id }}) AS position, asked.user_id AS stored_id, {{ own_id }} AS {{ id }},
    least(counts.rating_count * {{ per_rating }}, {{ most }}) AS cost
FROM {{ asked }} AS asked
INNER JOIN {{ counts }} AS counts ON asked.user_id = counts.{{ id }}
{% if codes %}
INNER JOIN {{ codes }} AS codes ON asked.user_id = codes.id
{% endif %}
