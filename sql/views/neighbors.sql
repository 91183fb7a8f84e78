-- One row is one of the k nearest neighbors behind a user's score for an item.
SELECT
    {% if model == 'item' %}
    item_id AS user_id,
    user_id AS item_id,
    {% else %}
    user_id,
    item_id,
    {% endif %}
    neighbor_id,
    similarity,
    neighbor_rank AS rank
FROM {{ ref('swapped_neighbors' if model == 'item' else 'neighbors') }}
