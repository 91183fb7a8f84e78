-- One row is an item in a user's list: best score first, and ties to the lower id.
-- A score is rounded for ranking only, so that floating-point noise cannot break a tie.
{{ declare(key=['user_id', 'item_id'], columns=['rank', 'score'] + ['source'] * marked) }}
{% set best_first -%}
{% if fallback_last %}source = {{ fallback }}, {% endif %}
{{ as_ranked('score', is_rating) }} DESC, {{ id_order('item_id', text_items) }}
{%- endset %}
{% set listed -%}
FROM {{ own('listed') }} AS listed
{%- if is_rating %} CROSS JOIN {{ ref('rating_unit') }} AS units{% endif %}
{%- if filtered %} SEMI JOIN {{ ref('allowed_items') }} AS allowed USING (item_id){% endif %}
{%- endset %}
SELECT
    user_id, item_id, row_number() OVER (PARTITION BY user_id ORDER BY {{ best_first }}) AS rank,
    score{% if marked %}, source{% endif %}

{% if cap %}
FROM (
    SELECT *, row_number() OVER (PARTITION BY user_id, item_group ORDER BY {{ best_first }}) AS rank_in_group
    {{ listed }}
    LEFT JOIN {{ ref('item_groups') }} AS item_groups USING (item_id)
) AS grouped
WHERE rank_in_group <= {{ cap }} OR item_group IS NULL
{% else %}
{{ listed }}
{% endif %}
