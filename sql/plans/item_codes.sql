-- One row is an item, with a dense code in id order, and the tier of its number of ratings.
{{ declare(key=['code'], columns=['id', 'tier']) }}
SELECT
    CAST(row_number() OVER (ORDER BY {{ id_order('item_id', text_items) }}) AS INTEGER) AS code,
    item_id AS id,
    {{ tier('greatest(max(rating_count), 1)') }} AS tier
FROM (
    SELECT item_id, rating_count FROM {{ ref('item_popularity') }} AS popularity
    UNION ALL
    SELECT item_id, 0 AS rating_count FROM {{ ref('item_titles') }} AS titles WHERE item_id IS NOT NULL
    {% if fitted %}
    UNION ALL
    SELECT DISTINCT item_id, 0 AS rating_count FROM {{ fitted }} AS fitted
    {% endif %}
) AS named
GROUP BY item_id
