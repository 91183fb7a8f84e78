-- Each pair, measured from zero. A popularity discount scales down the items that many touched.
SELECT
    pairs.*,
    0e0 AS baseline,
{% if popularity_discount %}
    pow(popularity.rating_count, -{{ popularity_discount }}) AS spread
FROM {{ pairs }} AS pairs
INNER JOIN {{ ref('item_popularity') }} AS popularity ON pairs.item_id = popularity.item_id
{% else %}
    1e0 AS spread
FROM {{ pairs }} AS pairs
{% endif %}
