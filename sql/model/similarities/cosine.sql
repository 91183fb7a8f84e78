-- One row is two users, with the cosine between their centered ratings.
-- The product runs over shared items, and each norm over all of that user's ratings.
WITH products AS (
    SELECT
        user_id,
        neighbor_id,
        count(*) AS shared,
        sum(my_centered * their_centered) AS product
    FROM {{ ref('shared_ratings') }}
    GROUP BY neighbor_id, user_id
)

SELECT
    products.user_id,
    products.neighbor_id,
    products.shared,
    {% if asymmetry %}
    products.product
    / (pow(mine.norm, 1 - {{ asymmetry }}) * pow(theirs.norm, 1 + {{ asymmetry }})) AS similarity
    {% else %}
    products.product / (mine.norm * theirs.norm) AS similarity
    {% endif %}
FROM products
INNER JOIN {{ ref('own_user_norms') }} AS mine ON products.user_id = mine.user_id
INNER JOIN {{ ref('user_norms') }} AS theirs ON products.neighbor_id = theirs.user_id
-- Ratings that all lie on the baseline point nowhere.
WHERE mine.norm > 1e-9 AND theirs.norm > 1e-9
