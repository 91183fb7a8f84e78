-- One row is an item that a user has not rated, with its rank in their list.
SELECT
    ranks.user_id,
    ranks.rank,
    ranks.item_id,
    items.title,
    ranks.score
    {% if has_fallback %}
    , ranks.source
    {% endif %}
FROM {{ ref('ranks') }} AS ranks
LEFT JOIN {{ ref('items') }} AS items ON ranks.item_id = items.item_id
