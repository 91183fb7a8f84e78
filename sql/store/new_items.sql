-- One row is an item of the items file or, when appending, a stored item that the file lacks.
-- An appended item keeps what is stored in the columns that the file lacks.
WITH listed AS ({{ query }})

{% if keep_others %}
SELECT
    listed.* REPLACE (coalesce(listed.title, stored.title) AS title)
    {% for name in kept %}
    , stored.{{ name }}
    {% endfor %}
FROM listed
LEFT JOIN items AS stored ON CAST(listed.item_id AS STRING) = CAST(stored.item_id AS STRING)
UNION ALL BY NAME
SELECT *
FROM items
WHERE CAST(item_id AS STRING) NOT IN (SELECT CAST(listed.item_id AS STRING) FROM listed)
{% else %}
SELECT * FROM listed
{% endif %}
