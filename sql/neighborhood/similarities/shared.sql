{# The self-join behind every similarity: a row for each rating that two have in common. #}
{% set shared_ratings -%}
FROM {{ own('centered', neighbor_id=me) }} AS theirs
INNER JOIN {{ spread(own('compared', me), me) }} AS mine USING ({{ other }})
GROUP BY theirs.{{ me }}, mine.{{ me }}
{%- endset %}
{% set pair %}mine.{{ me }}, theirs.{{ me }} AS neighbor_id, count(*) AS shared{% endset %}
{% set declared = declare(key=[me, 'neighbor_id'], columns=['shared', 'similarity'], neighbors=me) %}
