{# From the bias baseline. An unknown user or item has no bias. #}
{% set level %}(overall.mean + coalesce(items.bias, 0) + coalesce(users.bias, 0)){% endset %}
{% set spread = none %}
{% set joins -%}
CROSS JOIN {{ ref('rating_summary') }} AS overall
LEFT JOIN {{ ref('item_biases') }} AS items USING (item_id)
LEFT JOIN {{ own('user_biases') }} AS users USING (user_id)
{%- endset %}
