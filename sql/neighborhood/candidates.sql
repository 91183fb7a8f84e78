{% if side == 'user' %}
-- One row is a user, an item, and a similar user who has rated that item.
{% else %}
-- One row is a user, an item, and a similar item that the user has rated.
{% endif %}
{% set weight = ['weight'] if neighborhood == 'overall' else [] %}
{{ declare(key=['user_id', 'item_id', 'neighbor_id'], columns=['similarity', 'rating', 'centered'] + weight, neighbors=me) }}
SELECT
    near.{{ me }}, votes.{{ other }}, {{ names(['neighbor_id', 'similarity'] + weight, 'near.') }},
    votes.rating, votes.centered
FROM {{ own('centered', other) }} AS votes
INNER JOIN {{ own('near', me) }} AS near ON votes.{{ me }} = near.neighbor_id
WHERE near.similarity > {{ min_similarity }}
