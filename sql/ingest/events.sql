-- One row is a rating, an un-rating or an event, from the input. A greater position is later.
{% import 'ingest/cells.sql' as cells %}
SELECT
    {{ cells.id_value('user_cell', profile.user_form or 0) }} AS user_id,
    {{ cells.id_value('item_cell', profile.item_form or 0) }} AS item_id,
    rating,
    {% if dated %}
    rated_at,
    {% else %}
    CAST(NULL AS TIMESTAMP) AS rated_at,
    {% endif %}
    {# Within one input, an undated rating is older than any dated one. #}
    {% if not undated_first %}
    position
    {% elif is_spark %}
    struct(rated_at IS NOT NULL AS is_dated, position) AS position
    {% else %}
    position - if(rated_at IS NULL, 1000000000000000000, 0) AS position
    {% endif %}
    {% if 'quantity' in roles %}
    , quantity
    {% endif %}
    {% if 'order' in roles %}
    , CAST({{ cells.id_value('order_cell', profile.order_form or 0) }} AS STRING) AS order_id
    {% endif %}
    {% for role in ('event', 'title') if role in roles %}
    , CAST({{ role | safe }}_cell AS STRING) AS {{ role | safe }}
    {% endfor %}
FROM ({{ rows }}) AS parsed
WHERE fault IS NULL AND NOT is_empty
