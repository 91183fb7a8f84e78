-- An item without a title takes its first description in a log. Returns do not name an item,
-- since their descriptions tend to be remarks. Appending newer files so gives the same titles.
MERGE INTO items
USING (
    SELECT
        item_id,
        min_by(title, (rated_at, title)) AS title
    FROM ({{ events }}) AS described
    WHERE
        title IS NOT NULL
        {% if has_quantity %}
        AND coalesce(quantity, 1) > 0
        {% endif %}
    GROUP BY item_id
    ORDER BY item_id
) AS named
ON items.item_id = named.item_id
WHEN MATCHED AND items.title IS NULL THEN UPDATE SET title = named.title
WHEN NOT MATCHED THEN INSERT (item_id, title) VALUES (named.item_id, named.title)
