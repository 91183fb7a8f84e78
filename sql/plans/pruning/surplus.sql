{# A ceiling on the offset of a pair that has `found` > k votes, from the sums over all of them.

   The neighbors are the heaviest k, and hold a share p >= k / found of the weight. By Cauchy-Schwarz
   their mean is within sqrt((1 - p) / p) deviations of the mean of all. #}
{% macro highest_mean(weight) -%}
(total / {{ weight | safe }} + sqrt(greatest(squares / {{ weight | safe }} - pow(total / {{ weight | safe }}, 2), 0) * (found - {{ k }}) / {{ k }}))
{%- endmacro %}

{# The offset, if all the votes that were found are neighbors. #}
{% set of_all_votes %}total{% if not implicit %} / nullif(weight + {{ offset_damping }}, 0){% endif %}{% endset %}

{% set surplus_ceiling -%}
{% if implicit -%}
{{ k }} * {{ highest_mean('found') }}
{%- elif offset_damping -%}
greatest(
    {{ highest_mean('weight') }} * weight / (weight + {{ offset_damping }}),
    {{ highest_mean('weight') }} * weight / (weight + {{ offset_damping }} * found / {{ k }})
)
{%- else -%}
{{ highest_mean('weight') }}
{%- endif %}
{%- endset %}
