-- One row is an item and one of its neighbors, with a first guess at its weight: the one that it
-- would have as the only neighbor.
{{ declare(key=['item_id', 'neighbor_id'], columns=['together', 'guess'], neighbors='item_id') }}
SELECT near.item_id, near.neighbor_id, near.together, near.together / (theirs.own_weight + theirs.ridge) AS guess
FROM (
    SELECT *, row_number() OVER (
        PARTITION BY item_id ORDER BY {{ significant('affinity', 20) }} DESC, {{ id_order('neighbor_id', text_items) }}
    ) AS place
    FROM {{ own('item_affinities', 'item_id') }} AS affinities
) AS near
INNER JOIN {{ ref('item_ridges') }} AS theirs ON near.neighbor_id = theirs.item_id
WHERE near.place <= near.places
