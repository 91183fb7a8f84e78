-- One row is an id that could appear in an export, as text.
SELECT CAST(shown_user AS STRING) AS id FROM {{ subjects }} AS subjects
{% if listed == 'item' %}
UNION ALL
SELECT CAST(item_id AS STRING) AS id FROM {{ ref('item_popularity') }} AS popularity
{% endif %}
