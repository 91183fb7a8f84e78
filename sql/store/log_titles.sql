-- One row is an item, with its first description in a log. Returns do not name an item, since
-- their descriptions tend to be remarks. Appending newer files so gives the same titles.
SELECT
    item_id,
    min_by(title, (rated_at IS NULL, rated_at, title)) AS title
FROM ({{ events }}) AS described
WHERE
    title IS NOT NULL
    {% if has_quantity %}
    AND coalesce(quantity, 1) > 0
    {% endif %}
GROUP BY item_id
ORDER BY item_id
