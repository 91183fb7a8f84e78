-- The one row counts the pairs that have a line paid and a line paid back, though neither is a return.
-- A discount is an item of its own, which nobody pays for.
{% import 'ingest/cells.sql' as cells %}
SELECT count(*) AS pairs
FROM (
    SELECT user_cell
    FROM ({{ rows }}) AS parsed
    WHERE user_cell IS NOT NULL AND fault IS NULL{% if has_quantity %} AND coalesce(quantity > 0, TRUE){% endif %}

    GROUP BY user_cell, item_cell
    HAVING count(DISTINCT {{ cells.is_negative('money_cell') }}) = 2
) AS both_ways
