-- The first row of the input that meets a condition, for a message.
SELECT
    position,
    fault
    {% for role in roles %}
    , CAST({{ role | safe }}_cell AS STRING) AS {{ role | safe }}_text
    {% endfor %}
FROM ({{ rows }}) AS parsed
WHERE {{ condition }}
ORDER BY position
LIMIT 1
