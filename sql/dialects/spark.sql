{# What DuckDB and Spark spell differently. The formulas need none of it. #}

{% macro matches(text, pattern) -%}
regexp_like({{ text | safe }}, {{ pattern }})
{%- endmacro %}

{% macro trimmed(text) -%}
btrim({{ text | safe }}, {{ ' \t\r\n\u00a0\ufeff' }})
{%- endmacro %}

{# Java would read 4d, 4f and 0x1p2 as 4. #}
{% macro as_double(text) -%}
CASE WHEN NOT {{ matches(text, '(?i)[\\d.][df]$|x') }} THEN TRY_CAST({{ text | safe }} AS DOUBLE) END
{%- endmacro %}

{# Its own round goes by way of text, which is slow. #}
{% macro to_digits(value, digits) -%}
rint(({{ value | safe }}) * {{ 10.0 ** digits }}) / {{ 10.0 ** digits }}
{%- endmacro %}

{% macro from_micros(micros) -%}
timestamp_micros({{ micros | safe }})
{%- endmacro %}

{% macro to_micros(time) -%}
unix_micros(CAST({{ time | safe }} AS TIMESTAMP))
{%- endmacro %}

{# Without an offset a time is UTC, whatever the session's zone. #}
{% macro iso_micros(text) -%}
CASE
    WHEN {{ matches(text, ':\\d\\d(\\.\\d+)? ?[+-]\\d\\d(:?\\d\\d)?$') }}
        THEN unix_micros(TRY_CAST({{ text | safe }} AS TIMESTAMP))
    ELSE timestampdiff(
        MICROSECOND,
        TIMESTAMP_NTZ '1970-01-01',
        TRY_CAST(replace({{ text | safe }}, '/', '-') AS TIMESTAMP_NTZ)
    )
END
{%- endmacro %}

{# As in DuckDB, a year of two digits lies from 1969 to 2068. #}
{% macro worded_micros(text) -%}
{% set whole_year -%}
regexp_replace(
    regexp_replace({{ text | safe }}, {{ '(?<=[A-Za-z]-)(?=(69|[7-9]\\d)( |$))' }}, '19'),
    {{ '(?<=[A-Za-z]-)(?=\\d\\d( |$))' }}, '20'
)
{%- endset %}
unix_micros(coalesce(
    {% for date in ['d-MMM-yyyy', 'd MMM yyyy', 'd MMMM yyyy', 'MMM d, yyyy', 'MMMM d, yyyy'] %}
    try_to_timestamp({{ whole_year }}, {{ date ~ '[ H:mm[:ss]]' }}){{ ',' | safe if not loop.last else '' | safe }}
    {% endfor %}
))
{%- endmacro %}

{# Spark cannot join a letter and its accent. #}
{% macro composed(text) -%}
{{ text | safe }}
{%- endmacro %}

{% macro sorted_list(value) -%}
sort_array(collect_list({{ value | safe }}))
{%- endmacro %}

{% macro list_of(value) -%}
array({{ value | safe }})
{%- endmacro %}

{% macro each_from(first, last) -%}
explode(sequence({{ first | safe }}, {{ last | safe }}))
{%- endmacro %}

{% macro members(list) -%}
(SELECT explode({{ list }}))
{%- endmacro %}

{% macro log1p(value) -%}
log1p({{ value | safe }})
{%- endmacro %}

{% macro spread(rows, column) -%}
(SELECT /*+ REPARTITION({{ column | safe }}) */ * FROM {{ rows }})
{%- endmacro %}

{# Left to itself, Spark would sort both sides, or send this one through the driver. #}
{% macro looked_up(rows, column) -%}
(SELECT /*+ SHUFFLE_HASH(part) */ * FROM {{ spread(rows, column) }} AS part)
{%- endmacro %}

{# Spark puts a formula off until its value is first needed. #}
{% macro worked_out(rows, column) -%}
(SELECT * FROM {{ rows }} WHERE {{ column | safe }} IS NOT NULL)
{%- endmacro %}

{# A broadcast table keeps its order, and a look-up of scattered rows would miss the cache for each. #}
{% macro clustered_by(column, order='') %} CLUSTER BY {{ column | safe }}{% endmacro %}

{# Spark takes a sum's result to be as large as what it sums. #}
{% macro per_item(rows) -%}
(SELECT /*+ BROADCAST(summary) */ * FROM {{ rows }} AS summary)
{%- endmacro %}

{% macro least_of_highest(value, n) -%}
array_min(slice(sort_array(collect_list({{ value | safe }}), FALSE), 1, max({{ n }})))
{%- endmacro %}

{% macro sum_of_hashes(alias) -%}
sum(CAST(xxhash64({{ alias | safe }}.*) AS DECIMAL(38, 0)))
{%- endmacro %}
