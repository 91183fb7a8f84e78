-- One row is an id that could appear in an export, as text.
SELECT CAST(shown_user AS STRING) AS id
FROM {{ subjects }}
{% if in_lists == 'items' %}
UNION ALL
SELECT CAST(item_id AS STRING) AS id
FROM {{ ref('item_popularity') }}
{% endif %}
