-- One row is a score for an item that may be in the user's list{% if not repeats %}: one that they have not rated{% endif %}.
{{ declare(key=['user_id', 'item_id'], columns=['score'] + ['source'] * marked) }}
SELECT user_id, item_id, score{% if marked %}, source{% endif %}

FROM {{ own('scores') }} AS scores
{% if not repeats %}
ANTI JOIN {{ looked_up(own('current_ratings'), 'user_id') }} AS rated USING (user_id, item_id)
{% elif repeats_where != 'none' %}
ANTI JOIN (
    SELECT user_id, item_id FROM {{ own('current_ratings') }} AS rated
    ANTI JOIN {{ ref('repeatable_items') }} AS repeatable USING (item_id)
) AS once_only USING (user_id, item_id)
{% endif %}
