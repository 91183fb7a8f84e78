-- One row is an item that passes the filters.
{{ declare(key=['item_id']) }}
SELECT item_id
FROM {{ ref('item_popularity') }} AS popularity
{% if where %}
SEMI JOIN {{ ref('matching_items') }} AS matching USING (item_id)
{% endif %}
WHERE
    rating_count >= {{ min_ratings }}
    {% if allow %}
    AND CAST(item_id AS STRING) IN {{ members(allowed_ids) }}
    {% endif %}
    {% if exclude %}
    AND CAST(item_id AS STRING) NOT IN {{ members(excluded_ids) }}
    {% endif %}
