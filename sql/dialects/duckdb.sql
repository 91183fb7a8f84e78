{# What DuckDB and Spark spell differently. The formulas need none of it. #}

{% macro matches(text, pattern) -%}
regexp_matches({{ text | safe }}, {{ pattern }})
{%- endmacro %}

{% macro trimmed(text) -%}
trim({{ text | safe }}, {{ ' \t\r\n\u00a0\ufeff' }})
{%- endmacro %}

{% macro as_double(text) -%}
TRY_CAST({{ text | safe }} AS DOUBLE)
{%- endmacro %}

{# The same as round(value, digits), which works the power out again for every row. #}
{% macro to_digits(value, digits) -%}
round({{ value | safe }} * 1e{{ digits }}) / 1e{{ digits }}
{%- endmacro %}

{% macro from_micros(micros) -%}
make_timestamp({{ micros | safe }})
{%- endmacro %}

{% macro to_micros(time) -%}
epoch_us({{ time | safe }})
{%- endmacro %}

{# A plain TIMESTAMP would drop the offset, and a zoned one would assume the local zone. #}
{% macro iso_micros(text) -%}
CASE
    WHEN regexp_matches({{ text | safe }}, ':\d\d(\.\d+)? ?[+-]\d\d(:?\d\d)?$')
        THEN epoch_us(TRY_CAST(regexp_replace({{ text | safe }}, ' ([+-])', '\1') AS TIMESTAMPTZ))
    ELSE epoch_us(TRY_CAST({{ text | safe }} AS TIMESTAMP))
END
{%- endmacro %}

{% macro worded_micros(text) -%}
coalesce(epoch_us(try_strptime({{ text | safe }}, [
    {% for date in ['%d-%b-%y', '%d-%b-%Y', '%d %b %Y', '%d %B %Y', '%b %d, %Y', '%B %d, %Y'] %}
    {{ date }}, {{ date ~ ' %H:%M' }}, {{ date ~ ' %H:%M:%S' }},
    {% endfor %}
    '%a, %d %b %Y %H:%M:%S GMT'
])), epoch_us(try_strptime({{ text | safe }}, ['%a %b %d %H:%M:%S %z %Y', '%a, %d %b %Y %H:%M:%S %z'])))
{%- endmacro %}

{% macro composed(text) -%}
nfc_normalize({{ text | safe }})
{%- endmacro %}

{% macro sorted_list(value) -%}
list({{ value | safe }} ORDER BY {{ value | safe }})
{%- endmacro %}

{% macro list_of(value) -%}
[{{ value | safe }}]
{%- endmacro %}

{# As a column: a row for each integer from the first to the last, which must not be lower. #}
{% macro each_from(first, last) -%}
unnest(generate_series({{ first | safe }}, {{ last | safe }}))
{%- endmacro %}

{% macro members(list) -%}
(SELECT unnest({{ list }}))
{%- endmacro %}

{# A tiny value would be lost in the sum. #}
{% macro log1p(value) -%}
CASE WHEN {{ value | safe }} < 1e-8 THEN {{ value | safe }} ELSE ln(1 + {{ value | safe }}) END
{%- endmacro %}

{# Some rows, with those of one value of a column on one machine. #}
{% macro spread(rows, column) %}{{ rows }}{% endmacro %}

{# The same, for the side of a join that the other is looked up in. #}
{% macro looked_up(rows, column) %}{{ rows }}{% endmacro %}

{# Some rows, with a column that is worked out once, however many rows a join makes of each. #}
{% macro worked_out(rows, column) %}{{ rows }}{% endmacro %}

{# Ends a query whose table should have the rows of one value of a column side by side.
   Here only an `order` that gives that is worth its sort. #}
{% macro clustered_by(column, order='') %}{% if order %}ORDER BY {{ order | safe }}{% endif %}{% endmacro %}

{# A subquery with a row for each item, which every machine gets whole. #}
{% macro per_item(rows) %}{{ rows }}{% endmacro %}

{# An aggregate: the n-th highest value or, of fewer, the lowest. #}
{% macro least_of_highest(value, n) -%}
list_min(max({{ value | safe }}, {{ n }}))
{%- endmacro %}

{% macro sum_of_hashes(alias) -%}
sum(hash({{ alias | safe }}))
{%- endmacro %}
