{# How the text of a cell becomes an id, a number or a time. #}

{% macro cleaned(cell, padded) -%}
nullif({% if padded %}{{ trimmed(cell) }}{% else %}{{ cell | safe }}{% endif %}, '')
{%- endmacro %}

{# An accent may be part of its letter, or a character of its own. Ids that look alike are one. #}
{% macro cleaned_id(cell, padded) -%}
{{ cleaned(composed(cell) if padded else cell, padded) }}
{%- endmacro %}

{% macro without_zeros(text) -%}
regexp_replace({{ text | safe }}, {{ '[.,]0+$' }}, '')
{%- endmacro %}

{# 0: an integer. 1: an integer that a data frame wrote as 320.0. 2: text. #}
{% macro id_form(text) -%}
CASE
    WHEN {{ text | safe }} IS NULL OR {{ is_integer(text) }} THEN 0
    WHEN {{ text | safe }} NOT LIKE '%0' THEN 2
    WHEN {{ is_integer(without_zeros(text)) }} THEN 1
    ELSE 2
END
{%- endmacro %}

{# The id, given the highest form in its column. #}
{% macro id_value(text, form) -%}
{% if form == 0 %}CAST({{ text | safe }} AS BIGINT)
{%- elif form == 1 %}CAST({{ without_zeros(text) }} AS BIGINT)
{%- else %}{{ text | safe }}{% endif %}
{%- endmacro %}

{% macro is_placeholder(text) -%}
{{ text | safe }} IN ('NULL', 'null', {{ '\\N' }}, 'N/A', 'n/a', 'NaN')
{%- endmacro %}

{# A long number that a spreadsheet has cut to 4.00638E+12, which merges ids that differ. #}
{% macro is_cut_short(text) -%}
CASE WHEN {{ text | safe }} LIKE '%E+__' THEN {{ matches(text, '^\\d[.,]\\d{1,8}E\\+[1-9]\\d$') }} END
{%- endmacro %}

{# What a spreadsheet shows where a formula has failed. #}
{% macro is_error(text) -%}
CASE
    WHEN {{ text | safe }} LIKE '#%' THEN {{ matches(text, '^#(N/A|NV|[A-Z/0]+[!?])$') }}
    ELSE coalesce({{ text | safe }} LIKE 'Err:5__', FALSE)
END
{%- endmacro %}

{# A label like "Total:", "Total (12 rows)" or "Total items", but not "Total Recall". No digit sorts after a letter. #}
{% macro names_total(text, totals) -%}
{% set counted = ' (of )?(\\d+ )?(items|products|rows|lines|ratings|orders|users|customers|pairs)' %}
CASE
    WHEN {{ text | safe }} >= 'A' THEN {{ matches(text, '(?i)^(' ~ totals | join('|') ~ ')( ?:.*| \\(\\d{1,3}\\D.*|' ~ counted ~ ')?$') }}
    ELSE FALSE
END
{%- endmacro %}

{# Either mark may be the decimal one. Once one is stated, the other may group thousands. #}
{% macro number(text, decimal) -%}
{% if decimal %}
{% set group = ',' if decimal == '.' else '.' %}
CASE
    WHEN {{ matches(text, '^[+-]?\\d{1,3}([' ~ group ~ ']\\d{3})+([' ~ decimal ~ ']\\d+)?$') }}
        THEN TRY_CAST(replace(replace({{ text | safe }}, {{ group }}, ''), ',', '.') AS DOUBLE)
    ELSE {{ number(text, none) }}
END
{%- else -%}
{% set with_point %}replace(replace({{ text | safe }}, ',', '.'), {{ '\u2212' }}, '-'){% endset %}
coalesce(
    {{ as_double(text) }},
    {{ as_double(with_point) }}
)
{%- endif %}
{%- endmacro %}

{# Accounts write a negative number as (2) or as 2-. #}
{% macro signed_number(text, decimal) -%}
{% set digits %}translate({{ text | safe }}, '()-', ''){% endset %}
coalesce(
    {{ number(text, decimal) }},
    CASE WHEN {{ matches(text, '^(\\([\\d.,]+\\)|[\\d.,]+-)$') }} THEN -{{ number(digits, decimal) }} END
)
{%- endmacro %}

{# An amount of money below zero, such as -5, $-5.00, (5.00) or 5,00-. #}
{% macro is_negative(cell) -%}
{{ matches('CAST(' ~ cell ~ ' AS STRING)', '^\\D*[-(\u2212].*[1-9]|[1-9].*-$') }}
{%- endmacro %}

{# Whether a mark is surely decimal (2), could also group thousands, as in 1,250 (1), or is absent. #}
{% macro mark_evidence(text, mark) -%}
CASE
    WHEN NOT contains({{ text | safe }}, {{ mark }}) THEN 0
    WHEN length({{ text | safe }}) < 5 THEN 2
    WHEN {{ matches(text, '^[+-]?[1-9]\\d{0,2}[.,]\\d{3}$') }} THEN 1
    WHEN {{ text | safe }} IS NOT NULL THEN 2
END
{%- endmacro %}

{# The size of a number tells its unit: seconds, or milli-, micro- or nanoseconds. #}
{% macro epoch_micros(number) -%}
TRY_CAST(CASE
    WHEN abs({{ number | safe }}) < 1e11 THEN {{ number | safe }} * 1e6
    WHEN abs({{ number | safe }}) < 1e14 THEN {{ number | safe }} * 1e3
    WHEN abs({{ number | safe }}) < 1e17 THEN {{ number | safe }}
    WHEN abs({{ number | safe }}) < 1e19 THEN {{ number | safe }} / 1e3
END AS BIGINT)
{%- endmacro %}

{# 20200304 is a date, not a moment in August 1970. #}
{% macro compact_micros(number) -%}
{% set digits = 'CAST(CAST(' ~ number ~ ' AS BIGINT) AS STRING)' %}
{{ iso_micros("concat_ws('-', substr(" ~ digits ~ ", 1, 4), substr(" ~ digits ~ ", 5, 2), substr(" ~ digits ~ ", 7, 2))") }}
{%- endmacro %}

{% set local_date = '^(\\d\\d?)[/.-](\\d\\d?)[/.-](\\d{4}|\\d\\d),? *((\\d\\d?):\\d\\d(?::\\d\\d(?:\\.\\d+)?)?)? *([AaPp][Mm])?$' %}

{% macro part(text, group) -%}
regexp_extract({{ text | safe }}, {{ local_date }}, {{ group }})
{%- endmacro %}

{# A date like 03/04/2020 4:30 PM, given which of its first two numbers is the day. #}
{% macro local_micros(text, day) -%}
{% set iso %}
trim(concat(
    CASE
        WHEN length({{ part(text, 3) }}) = 4 THEN ''
        WHEN {{ part(text, 3) }} < '69' THEN '20'
        ELSE '19'
    END,
    {{ part(text, 3) }}, '-', {{ part(text, 3 - day) }}, '-', {{ part(text, day) }}, ' ', {{ part(text, 4) }}
))
{%- endset %}
{{ iso_micros(iso) }} + 43200000000 * CASE
    WHEN lower({{ part(text, 6) }}) = 'pm' AND {{ part(text, 5) }} <> '12' THEN 1
    WHEN lower({{ part(text, 6) }}) = 'am' AND {{ part(text, 5) }} = '12' THEN -1
    ELSE 0
END
{%- endmacro %}
