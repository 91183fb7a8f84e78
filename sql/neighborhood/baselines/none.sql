{# From zero. A popularity discount scales down the items that many touched. #}
{% set level %}0e0{% endset %}
{% set spread %}{% if popularity_discount %}popularity.discount{% endif %}{% endset %}
{% set joins -%}
{% if popularity_discount %}
INNER JOIN (
    SELECT item_id, pow(rating_count, -{{ popularity_discount }}) AS discount FROM {{ ref('item_popularity') }}
) AS popularity USING (item_id)
{%- endif %}
{% endset %}
