-- One row is a held-out item that a good list would hold.
SELECT *
FROM {{ test }}
{% if relevant_from is not none %}
WHERE rating >= {{ relevant_from }}
{% endif %}
