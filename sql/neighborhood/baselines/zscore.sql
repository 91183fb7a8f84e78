{# From the mean, in deviations. Ratings that are all equal borrow the deviation of all ratings. #}
{% set level %}means.mean{% endset %}
{% set spread %}coalesce(nullif(means.deviation, 0), nullif(overall.deviation, 0), 1){% endset %}
{% set joins -%}
INNER JOIN {{ own('means') }} AS means USING ({{ me }})
CROSS JOIN {{ ref('rating_summary') }} AS overall
{%- endset %}
