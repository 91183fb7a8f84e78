-- The user's formula for {{ step.name | safe }}, which must give each key once, and only numbers.
{% set formula = 'the formula for ' ~ step.name %}
{% if step.key is none %}
SELECT {{ names(step.columns) }} FROM {{ rows }} AS formula
{% else %}
SELECT
    {% for column in step.columns %}
    {% if column in step.key %}{{ column | safe }}{% else %}any_value(formula.{{ column | safe }}) AS {{ column | safe }}{% endif %}{% if not loop.last %},{% endif %}

    {% endfor %}
FROM {{ rows }} AS formula
{% if step.key %}
GROUP BY {{ names(step.key) }}
{% endif %}
HAVING CASE
    WHEN count(*) > 1 THEN error(concat(
        {{ formula ~ ' has repeated keys: it gives ' }}, count(*), ' rows'
        {% for column in step.key %}
        , {{ (' for ' if loop.first else ' and ') ~ column ~ ' ' }}, {{ column | safe }}
        {% endfor %}
        , ', and must give one'
    ))
    {% for column in floats %}
    WHEN NOT bool_and(isfinite(formula.{{ column | safe }}))
        THEN error({{ formula ~ ' gives NaN or infinity as ' ~ column ~ '; leave such rows out with isfinite()' }})
    {% endfor %}
    ELSE TRUE
END
{% endif %}
