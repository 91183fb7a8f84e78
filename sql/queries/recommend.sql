-- One row is one of the best n items that a user has not rated.
SELECT
    users.shown_user AS user_id,
    ranks.rank,
    {% if coded %}items.shown_item{% else %}ranks.item_id{% endif %} AS item_id,
    items.title,
    ranks.score
    {% if has_fallback %}
    , ranks.source
    {% endif %}
FROM {{ ref('ranks') }} AS ranks
INNER JOIN {{ ref('users') }} AS users ON ranks.user_id = users.user_id
LEFT JOIN {{ ref('items') }} AS items ON ranks.item_id = items.item_id
WHERE ranks.rank <= {{ n }}
ORDER BY users.position, ranks.rank
