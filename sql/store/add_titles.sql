-- An item without a title takes the one that a log gives it.
MERGE INTO items
USING ({{ include('store/log_titles', events=events, columns=columns) }}) AS named
ON items.item_id = named.item_id
WHEN MATCHED AND items.title IS NULL THEN UPDATE SET title = named.title
WHEN NOT MATCHED THEN INSERT (item_id, title) VALUES (named.item_id, named.title)
