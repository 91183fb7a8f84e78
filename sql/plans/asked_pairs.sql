-- One row is a pair asked about, under the ids that the blocks use. An unknown item has code 0.
SELECT
    pairs.position, pairs.shown_user, pairs.shown_item, askers.user_id,
    {% if codes %}coalesce(codes.code, 0){% else %}pairs.item_id{% endif %} AS item_id
FROM {{ pairs }} AS pairs
INNER JOIN {{ askers }} AS askers ON pairs.user_id = askers.stored_id
{% if codes %}
LEFT JOIN {{ codes }} AS codes ON pairs.item_id = codes.id
{% endif %}
ORDER BY askers.position
