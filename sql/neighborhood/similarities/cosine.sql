-- One row is two {{ side }}s, with their cosine: the product over what they share, by the whole norms.
{% from 'neighborhood/similarities/shared.sql' import pair, shared_ratings with context %}
{% macro norms(relation, power) -%}
{% if asymmetry %}(SELECT {{ me }}, pow(norm, {{ power }}) AS norm FROM {{ relation }}){% else %}{{ relation }}{% endif %}
{%- endmacro %}
SELECT products.{{ me }}, neighbor_id, shared, product / (mine.norm * theirs.norm) AS similarity
FROM (
    SELECT
        {{ pair }},
        sum(mine.centered * theirs.centered) AS product
    {{ shared_ratings | indent }}
) AS products
INNER JOIN {{ norms(own('norms', me), 1 - asymmetry) }} AS mine ON products.{{ me }} = mine.{{ me }} AND mine.norm > 0
INNER JOIN {{ norms(ref('norms'), 1 + asymmetry) }} AS theirs ON products.neighbor_id = theirs.{{ me }} AND theirs.norm > 0
