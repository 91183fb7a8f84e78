-- One row is an item that may be in a user's list, with its rank there.
{{ declare(key=['user_id', 'item_id'], columns=['rank', 'title', 'score'] + ['source'] * marked) }}
SELECT user_id, rank, item_id, title, score{% if marked %}, source{% endif %}

FROM {{ own('ranks') }} AS ranks
LEFT JOIN {{ ref('item_titles') }} AS titles USING (item_id)
