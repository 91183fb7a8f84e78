{# What a neighbor's vote weighs. #}
{% set weight -%}
{% if neighborhood == 'overall' %}weight{% elif amplify == 1 %}similarity{% else %}pow(similarity, {{ amplify }}){% endif %}
{%- endset %}
