-- One row is an item to compare with the others, with about how many rows that takes.
SELECT
    row_number() OVER (ORDER BY item_id) AS position,
    item_id,
    {% if codes %}codes.id{% else %}item_id{% endif %} AS stored_id,
    least(popularity.rating_count * {{ per_rating }}, {{ most }}) AS cost
FROM {{ popularity }} AS popularity
SEMI JOIN {{ items }} AS wanted USING (item_id)
{% if codes %}
INNER JOIN {{ codes }} AS codes ON item_id = codes.code
{% endif %}
