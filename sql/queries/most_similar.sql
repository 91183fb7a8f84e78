-- One row is one of the n most similar to a user, an item or a basket.
SELECT
    nearest.{{ id }}, nearest.rank, nearest.neighbor_id,
    {% if id == 'item_id' %}
    titles.title,
    {% endif %}
    {{ names(['similarity'] + measures, 'nearest.') }}
FROM (SELECT *, {{ nearest_first(id, is_text) }} AS rank FROM {{ rows }} AS near) AS nearest
{% if id == 'item_id' %}
LEFT JOIN {{ ref('item_titles') }} AS titles ON nearest.neighbor_id = titles.item_id
{% endif %}
WHERE nearest.rank <= {{ n }}
ORDER BY nearest.{{ id }}, nearest.rank
