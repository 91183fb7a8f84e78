-- One row is an item of a file that has no titles, or one that only has a stored title.
WITH listed AS ({{ query }})

SELECT listed.* REPLACE (stored.title AS title)
FROM listed
LEFT JOIN items AS stored ON CAST(listed.item_id AS STRING) = CAST(stored.item_id AS STRING)
UNION ALL BY NAME
SELECT item_id, title
FROM items
WHERE title IS NOT NULL AND CAST(item_id AS STRING) NOT IN (SELECT CAST(listed.item_id AS STRING) FROM listed)
