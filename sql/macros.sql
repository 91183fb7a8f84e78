{# The orders that settle ties, written once for every template and engine. #}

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

{# A score is rounded for ranking only, so that floating-point noise cannot break a tie. #}
{% macro best_first(score, id, is_text) -%}
round({{ score | safe }}, 9) DESC, {{ id_order(id, is_text) }}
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

{% macro id_type(is_text) -%}
{% if is_text %}STRING{% else %}BIGINT{% endif %}
{%- endmacro %}
