{% set least = -1.0 if measures else min_similarity %}
{% if basket %}
-- One row is an item outside a basket, with the sum of its positive similarities to those in it.
SELECT
    NULL AS item_id, neighbor_id, round(sum(similarity), 12) AS similarity
    {%- if measures %}, CAST(sum(shared) AS BIGINT) AS shared, sum(shared) / sum(shared / lift) AS lift{% endif %}

{% else %}
-- One row is a {{ id }} and a neighbor that is similar enough.
SELECT {{ id }}, {{ names(['neighbor_id', 'similarity'] + measures) }}
{% endif %}
FROM {{ rows }} AS compared
{% if filtered %}
SEMI JOIN {{ ref('allowed_items') }} AS allowed ON compared.neighbor_id = allowed.item_id
{% endif %}
{% if basket %}
WHERE similarity > {{ least if measures else [least, 0.0] | max }} AND neighbor_id NOT IN {{ basket }}
GROUP BY neighbor_id
{% else %}
WHERE similarity > {{ least }}
{% endif %}
