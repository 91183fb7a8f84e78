-- One row is one of the best n items for a user.
SELECT
    users.shown_user AS user_id, lists.rank, {% if codes %}codes.id{% else %}lists.item_id{% endif %} AS item_id,
    lists.title, lists.score
    {%- if fallback != 'none' %}, lists.source{% endif %}

FROM {{ own('recommendations') }} AS lists
INNER JOIN {{ users }} AS users ON lists.user_id = users.user_id
{% if codes %}
INNER JOIN {{ codes }} AS codes ON lists.item_id = codes.code
{% endif %}
WHERE lists.rank <= {{ n }}
ORDER BY users.position, lists.rank
