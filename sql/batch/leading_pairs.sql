-- One row is a user and an item that could be in their top n, where all users rank items alike:
-- past n and the most that anyone in the batch has rated, only ties are left.
WITH ordered AS (
    SELECT
        item_id,
        {{ measure }} AS measure
    FROM {{ ref('source') }} AS source
    {% if filtered %}
    SEMI JOIN allowed_items USING (item_id)
    {% endif %}
),

bar AS (
    SELECT measure
    FROM ordered
    ORDER BY measure DESC
    LIMIT
        1
        OFFSET {{ n }} + (SELECT coalesce(max(rating_count), 0) FROM {{ ref('own_user_means') }})
)

SELECT
    users.user_id,
    ordered.item_id
FROM users
CROSS JOIN ordered
WHERE ordered.measure >= coalesce((SELECT bar.measure - 1e-6 FROM bar), '-inf')
