-- An item without a title takes its first description in a log, so appending newer files gives the
-- same titles. Returns do not name an item, since their descriptions tend to be remarks. Nor do
-- orders of one line and no customer, which is how shops book corrections to their stock.
MERGE INTO items
USING (
    SELECT
        item_id,
        min_by(title, (rated_at, title)) AS title
    FROM (
        SELECT *
        FROM ({{ events }}) AS given
        {% if 'quantity' in columns and 'order_id' in columns %}
        QUALIFY user_id IS NOT NULL OR count(*) OVER (PARTITION BY order_id) > 1
        {% endif %}
    ) AS described
    WHERE
        title IS NOT NULL
        {% if 'quantity' in columns %}
        AND coalesce(quantity, 1) > 0
        {% endif %}
    GROUP BY item_id
    ORDER BY item_id
) AS named
ON items.item_id = named.item_id
WHEN MATCHED AND items.title IS NULL THEN UPDATE SET title = named.title
WHEN NOT MATCHED THEN INSERT (item_id, title) VALUES (named.item_id, named.title)
