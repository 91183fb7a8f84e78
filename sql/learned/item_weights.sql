-- One row is an item and a neighbor, with the weight by which having the neighbor raises the item's
-- score. The weights approach the solution x of (G[N,N] + ridge) x = G[N,item] by one step of
-- conjugate gradients from the guesses, and one damped Jacobi step. Only positive ones are kept.
{{ declare(key=['item_id', 'neighbor_id'], columns=['weight'], neighbors='item_id') }}
WITH terms AS (
    SELECT
        near.item_id, near.neighbor_id, near.together, near.guess,
        theirs.own_weight + theirs.ridge AS diagonal,
        products.product + theirs.ridge * near.guess AS image
    FROM {{ own('fitted_neighbors', 'item_id') }} AS near
    INNER JOIN {{ own('guess_products', 'item_id') }} AS products
        ON near.item_id = products.item_id AND near.neighbor_id = products.neighbor_id
    INNER JOIN {{ ref('item_ridges') }} AS theirs ON near.neighbor_id = theirs.item_id
),

stepped AS (
    SELECT *, sum(together * guess) OVER (PARTITION BY item_id) / sum(image * guess) OVER (PARTITION BY item_id) AS step
    FROM terms
)

SELECT item_id, neighbor_id, weight
FROM (
    SELECT item_id, neighbor_id, step * guess + 0.6e0 * (together - step * image) / diagonal AS weight FROM stepped
) AS fitted
WHERE weight > 0
