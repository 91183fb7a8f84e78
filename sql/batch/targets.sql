-- One row is an item to score, in the role of a user.
SELECT
    popularity.item_id AS user_id,
    row_number() OVER (ORDER BY popularity.item_id) AS position
FROM {{ ref('item_popularity') }} AS popularity
{% if narrowed %}
SEMI JOIN {{ ref('wanted') }} AS wanted ON popularity.item_id = wanted.item_id
{% endif %}
