-- One row is a user and an item, with the reason why they would have no score.
{{ declare(key=['user_id', 'item_id'], columns=['reason']) }}
SELECT
    user_id,
    item_id,
    CASE
        {% if needs_varied_ratings %}
        WHEN means.deviation = 0 THEN concat('this user', chr(39), 's ratings are all equal, so nobody is similar to them')
        {% endif %}
        WHEN offsets.neighbors >= {{ min_neighbors }} THEN 'every neighbor has a similarity of 0'
        ELSE concat('too few neighbors: ', coalesce(offsets.neighbors, 0), ', and a score needs ', {{ min_neighbors }})
    END AS reason
FROM {{ own('user_item_pairs') }} AS pairs
LEFT JOIN {{ own('offsets') }} AS offsets USING (user_id, item_id)
{% if needs_varied_ratings %}
LEFT JOIN {{ own('means') }} AS means USING (user_id)
{% endif %}
