-- One row is an unrated item, scored by its place in the personal list and in the popular one.
SELECT
    popular.user_id,
    popular.item_id,
    {% if has_fallback %}
    personal.source,
    {% endif %}
    {{ blend_weight }} * coalesce(personal.worth, 0)
    + (1 - {{ blend_weight }}) * popular.worth AS score
FROM {{ ref('popular_worth') }} AS popular
LEFT JOIN {{ ref('personal_worth') }} AS personal
    ON popular.user_id = personal.user_id AND popular.item_id = personal.item_id
