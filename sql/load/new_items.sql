-- One row is an item of the items file or, when appending, a stored item that the file lacks.
WITH listed AS ({{ query }})

SELECT * FROM listed
{% if keep_others %}
UNION ALL BY NAME
SELECT *
FROM items
WHERE CAST(item_id AS STRING) NOT IN (SELECT CAST(listed.item_id AS STRING) FROM listed)
{% endif %}
