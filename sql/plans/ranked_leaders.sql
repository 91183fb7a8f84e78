-- The rows that reach the n-th highest {{ measure }} of their {{ id }}, once it is rounded as lists round it.
SELECT * FROM (
    SELECT step.*, rank() OVER (
        PARTITION BY {{ id }}
        ORDER BY {{ as_ranked(measure, unit) }} DESC
    ) AS leading_place
    FROM {{ rows }} AS step{% if unit %} CROSS JOIN {{ unit }} AS units{% endif %}

) AS placed
WHERE leading_place <= {{ n }}
