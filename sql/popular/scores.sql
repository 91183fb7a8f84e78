-- One row is a user and an item, scored by how popular the item is.
{{ declare(key=['user_id', 'item_id'], columns=['score', 'neighbors', 'baseline']) }}
{% set measure %}CAST(measures.{{ column | safe }} AS DOUBLE){% endset %}
SELECT user_id, item_id, {{ measure }} AS score, 0 AS neighbors, {{ measure }} AS baseline
FROM {{ own('user_item_pairs') }} AS pairs
INNER JOIN {{ ref('measures') }} AS measures USING (item_id)
