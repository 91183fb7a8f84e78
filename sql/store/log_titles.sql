-- One row is an item, with its first description in a log. Appending newer files so gives the same titles.
-- Returns do not name an item, since their descriptions tend to be remarks. Nor do orders of one
-- line and no customer, which is how shops book corrections to their stock.
{% set has_orders = 'quantity' in columns and 'order_id' in columns %}
SELECT
    item_id,
    min_by(title, (rated_at IS NULL, rated_at, title)) AS title
FROM (
    SELECT
        *
        {% if has_orders %}
        , count(*) OVER (PARTITION BY order_id) AS order_lines
        {% endif %}
    FROM ({{ events }}) AS given
) AS described
WHERE
    title IS NOT NULL
    {% if has_orders %}
    AND (user_id IS NOT NULL OR order_lines > 1)
    {% endif %}
    {% if 'quantity' in columns %}
    AND coalesce(quantity, 1) > 0
    {% endif %}
GROUP BY item_id
ORDER BY item_id
