-- One row is an item and another that could be its neighbor: the likelier, the higher the affinity.
-- The outer join keeps the planner from taking G for the smallest of the three.
{{ declare(key=['item_id', 'neighbor_id'], columns=['together', 'affinity', 'places'], neighbors='item_id') }}
SELECT gram.item_id, gram.neighbor_id, gram.together, gram.together * theirs.discount AS affinity, mine.places
FROM {{ own('item_gram', 'item_id') }} AS gram
INNER JOIN {{ ref('item_ridges') }} AS theirs ON gram.neighbor_id = theirs.item_id
LEFT JOIN {{ own('item_ridges') }} AS mine ON gram.item_id = mine.item_id
WHERE gram.item_id <> gram.neighbor_id
