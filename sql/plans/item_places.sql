-- One row is an item, with its place in the order that all users share. Under a cap, places count
-- only the items that the cap would let in.
{{ declare(key=['item_id'], columns=['place', 'place_in_group']) }}
{% set best_first %}{{ as_ranked('score', false) }} DESC, {{ id_order('item_id', text_items) }}{% endset %}
SELECT
    item_id,
    count(CASE WHEN place_in_group <= {{ cap or 1 }} THEN 1 END)
        OVER (ORDER BY {{ best_first }} ROWS UNBOUNDED PRECEDING) AS place,
    place_in_group
FROM (
    SELECT
        item_id,
        score,
        {% if cap %}
        CASE
            WHEN item_group IS NULL THEN 1
            ELSE row_number() OVER (PARTITION BY item_group ORDER BY {{ best_first }})
        END AS place_in_group
        {% else %}
        1 AS place_in_group
        {% endif %}
    FROM {{ scores }} AS scores
    {% if filtered %}
    SEMI JOIN {{ ref('allowed_items') }} AS allowed USING (item_id)
    {% endif %}
    {% if cap %}
    LEFT JOIN {{ ref('item_groups') }} AS item_groups USING (item_id)
    {% endif %}
) AS grouped
