{# Small pieces that many templates share, written once for every engine. #}

{# Integer ids by value, then other ids as text. #}
{% macro id_order(id, is_text) -%}
{% if is_text -%}
CASE
    WHEN CAST(TRY_CAST({{ id | safe }} AS DECIMAL(38, 0)) AS STRING) = {{ id | safe }}
    THEN TRY_CAST({{ id | safe }} AS DECIMAL(38, 0))
END NULLS LAST, {% endif %}{{ id | safe }}
{%- endmacro %}

{% macro nearest_first(partition, is_text) -%}
row_number() OVER (PARTITION BY {{ partition | safe }} ORDER BY similarity DESC, {{ id_order('neighbor_id', is_text) }})
{%- endmacro %}

{# An id that no user or item has. It stands for a newcomer, or for text among integer ids. #}
{% macro nobody(is_text) -%}
{% if is_text %}''{% else %}-9223372036854775807{% endif %}
{%- endmacro %}

{# Whether an id survives the round trip through BIGINT. #}
{% macro is_integer(text) -%}
CAST(TRY_CAST({{ text | safe }} AS BIGINT) AS STRING) = {{ text | safe }}
{%- endmacro %}

{# Ids match as text, so that 007 is not 7. The result has the type of the id column. #}
{% macro as_id(value, is_text) -%}
{% if is_text -%}
CAST({{ value | safe }} AS STRING)
{%- else -%}
CASE
    WHEN {{ is_integer('CAST(' ~ value ~ ' AS STRING)') }}
    THEN TRY_CAST(CAST({{ value | safe }} AS STRING) AS BIGINT)
    ELSE {{ nobody(false) }}
END
{%- endif %}
{%- endmacro %}

{# Neither whole nor half, as an average tends to be. #}
{% macro is_uneven(number) -%}
2 * {{ number | safe }} <> floor(2 * {{ number | safe }})
{%- endmacro %}

{% macro id_type(is_text) -%}
{% if is_text %}STRING{% else %}BIGINT{% endif %}
{%- endmacro %}

{# A number with its last bits rounded off, whatever its size, by Veltkamp's splitting. #}
{% macro significant(value, lost_bits) -%}
{% set scaled %}({{ value | safe }}) * {{ 2.0 ** lost_bits + 1 }}{% endset %}
({{ scaled }} - ({{ scaled }} - ({{ value | safe }})))
{%- endmacro %}

{# A score as it is ranked. A rating's query must have the column `unit`. #}
{% macro as_ranked(score, is_rating) -%}
{% if is_rating %}round({{ score | safe }} / unit, 9){% else %}{{ significant(score, 20) }}{% endif %}
{%- endmacro %}

{# How far apart two scores may lie and still be ranked as equal, with room to spare. #}
{% macro below(bar, unit) -%}
{{ bar | safe }} - 1e-7 * (abs({{ bar | safe }}){% if unit %} + (SELECT unit FROM {{ unit }}){% endif %})
{%- endmacro %}

{% macro days_between(first, last) -%}
({{ to_micros(last) }} - {{ to_micros(first) }}) / 864e8
{%- endmacro %}

{# The days from an event to the newest. An undated one is as old as the oldest. #}
{% macro age(time, times) -%}
coalesce(greatest({{ days_between('coalesce(' ~ time ~ ', ' ~ times ~ '.oldest)', times ~ '.newest') }}, 0), 0)
{%- endmacro %}

{# What an event of some days ago counts for in an item's demand. #}
{% macro faded(days) -%}
pow(0.5e0, {{ days | safe }} / 14)
{%- endmacro %}

{# Two tiers up, an item or a user has twice the ratings. #}
{% macro tier(count) -%}
CAST(round(2 * log2({{ count | safe }})) AS TINYINT)
{%- endmacro %}

{# Some rows, whose reader's filters stay out of their joins. A join with nothing but a key of codes to
   match is an array look-up, ten times as quick as any other. #}
{% macro unfiltered(rows) -%}
(SELECT * FROM {{ rows }} OFFSET 0)
{%- endmacro %}

{# Two codes as one key, which joins far quicker than two do. The second is below `width`. #}
{% macro packed(first, second, width) -%}
CAST({{ first | safe }} AS BIGINT) * {{ width }} + {{ second | safe }}
{%- endmacro %}

{% macro names(columns, prefix='') -%}
{% for column in columns %}{{ prefix | safe }}{{ column | safe }}{% if not loop.last %}, {% endif %}{% endfor %}
{%- endmacro %}
