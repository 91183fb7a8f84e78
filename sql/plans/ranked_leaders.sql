-- The rows that reach the n-th highest {{ measure }} of their {{ id }}, once it is rounded as lists round it.
SELECT * FROM (
    SELECT step.*, rank() OVER (
        PARTITION BY {{ id }}
        ORDER BY {% if unit %}round({{ measure }} / units.unit, 9){% else %}{{ significant(measure, 20) }}{% endif %} DESC
    ) AS leading_place
    FROM {{ rows }} AS step{% if unit %} CROSS JOIN {{ unit }} AS units{% endif %}

) AS placed
WHERE leading_place <= {{ n }}
