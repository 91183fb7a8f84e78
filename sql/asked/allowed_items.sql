-- One row is an item that passes the filters.
SELECT popularity.item_id
FROM {{ ref('item_popularity') }} AS popularity
WHERE
    popularity.rating_count >= {{ min_ratings }}
    {% if where %}
    AND popularity.item_id IN (
        SELECT item_id
        FROM (
            SELECT *
            FROM (SELECT item_id FROM {{ ref('item_popularity') }}) AS rated
            LEFT JOIN {{ ref('items') }} AS items USING (item_id)
        ) AS items
        WHERE (
            {{ where }}
        )
    )
    {% endif %}
    {% if allow is not none %}
    AND CAST(popularity.item_id AS STRING) IN {{ members(allow or ['']) }}
    {% endif %}
    {% if exclude %}
    AND CAST(popularity.item_id AS STRING) NOT IN {{ members(exclude) }}
    {% endif %}
