{# A rating is measured from the mean of its user or, on the item side, of its item. #}
{% set level %}means.mean{% endset %}
{% set spread = none %}
{% set joins %}INNER JOIN {{ own('means') }} AS means USING ({{ me }}){% endset %}
