-- One row is a user and an item that has a score, with the score clamped to the rating scale.
{% set marked = fallback != 'none' %}
{{ declare(key=['user_id', 'item_id'], columns=['prediction', 'score', 'neighbors'] + ['source'] * marked) }}
{% macro select(is_rating, source) -%}
SELECT user_id, item_id,
{%- if is_rating %} least(greatest(score, lowest), highest){% else %} CAST(NULL AS DOUBLE){% endif %} AS prediction, score, neighbors
{%- if marked %}, {{ source }} AS source{% endif %}
{%- endmacro %}
{% set with_scale %}{% if predicts %} CROSS JOIN {{ ref('rating_scale') }} AS scale{% endif %}{% endset %}
{{ select(predicts, model) }}
FROM {{ own('scores') }} AS scores{{ with_scale }}
{% if fills %}
UNION ALL
{{ select(fallback == 'bias', fallback) }}
FROM {{ own('fallback_scores') }} AS filling{{ with_scale }}
ANTI JOIN {{ own('scores') }} AS scores USING (user_id, item_id)
{% endif %}
