-- One row is an item and one whose score it raises, with that weight as their similarity.
{{ declare(key=['item_id', 'neighbor_id'], columns=['similarity'], neighbors='item_id') }}
SELECT neighbor_id AS item_id, item_id AS neighbor_id, {{ significant('weight', 20) }} AS similarity
FROM {{ own('item_weights', item_id='neighbor_id') }} AS weights
