-- One row is an item of the items file, or a stored item that the file lacks.
-- When appending, an item keeps all that the file does not say of it. Otherwise it keeps its title.
WITH listed AS ({{ query }})

SELECT
    listed.* REPLACE (coalesce(listed.title, stored.title) AS title)
    {% for name in kept %}
    , stored.{{ name }}
    {% endfor %}
FROM listed
LEFT JOIN items AS stored ON CAST(listed.item_id AS STRING) = CAST(stored.item_id AS STRING)
UNION ALL BY NAME
{% if keep_others %}
SELECT * FROM items
{% else %}
SELECT item_id, title FROM (SELECT * FROM items WHERE title IS NOT NULL) AS titled
{% endif %}
WHERE CAST(item_id AS STRING) NOT IN (SELECT CAST(listed.item_id AS STRING) FROM listed)
