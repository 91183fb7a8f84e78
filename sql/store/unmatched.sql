-- One row is one of `rows` that `others` lacks. As in EXCEPT ALL, three equal rows less two leave one.
{% set equal = key | join(', ') | safe %}
WITH counts AS (
    SELECT
        {{ equal }},
        count(*) AS copies
    FROM {{ others }} AS other
    WHERE hash({{ equal }}) IN (SELECT hash({{ equal }}) FROM {{ rows }} AS own)
    GROUP BY {{ equal }}
),

numbered AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY {{ equal }} ORDER BY position) AS copy_number
    FROM {{ rows }} AS own
)

SELECT numbered.* EXCLUDE (copy_number)
FROM numbered
LEFT JOIN counts
    ON
        TRUE
        {% for column in key %}
        AND numbered.{{ column | safe }} IS NOT DISTINCT FROM counts.{{ column | safe }}
        {% endfor %}
WHERE numbered.copy_number > coalesce(counts.copies, 0)
