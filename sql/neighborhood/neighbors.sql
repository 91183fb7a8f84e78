-- One row is one of the {{ k }} most similar {{ side }}s behind a user's score for an item.
{% set columns = ['similarity', 'rank', 'rating', 'centered'] + (['weight'] if neighborhood == 'overall' else []) %}
{{ declare(key=['user_id', 'item_id', 'neighbor_id'], columns=columns, neighbors=me) }}
SELECT user_id, item_id, neighbor_id, {{ names(columns) }}
FROM (
    SELECT *, {{ nearest_first('user_id, item_id', text_users if side == 'user' else text_items) }} AS rank
    FROM {{ own('candidates') }} AS candidates
) AS ranked
{% if neighborhood != 'overall' %}
WHERE rank <= {{ k }}
{% endif %}
