-- One row is one of the user's items, with its part of another item's score. Its weight stands as
-- the similarity, and its strength as the rating.
{{ declare(
    key=['user_id', 'item_id', 'neighbor_id'],
    columns=['rank', 'similarity', 'shared', 'rating', 'contribution'],
    neighbors='item_id'
) }}
SELECT
    own.user_id, weights.item_id, weights.neighbor_id,
    row_number() OVER (
        PARTITION BY own.user_id, weights.item_id
        ORDER BY {{ significant('own.strength * weights.weight', 20) }} DESC,
            {{ id_order('weights.neighbor_id', text_items) }}
    ) AS rank,
    weights.weight AS similarity,
    CAST(NULL AS BIGINT) AS shared,
    own.strength AS rating,
    own.strength * weights.weight AS contribution
FROM {{ own('item_weights', 'item_id') }} AS weights
INNER JOIN {{ own('pair_strengths', 'user_id') }} AS own ON weights.neighbor_id = own.item_id
