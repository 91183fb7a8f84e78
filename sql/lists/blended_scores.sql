-- One row is an unrated item, scored by its place in the personal list and in the popular one.
-- A place is worth 1 at the top of a list, and 0 at the bottom.
{{ declare(key=['user_id', 'item_id'], columns=['score'] + ['source'] * marked) }}
{% macro with_worth(ranks) -%}
(SELECT *, 1 - (rank - 1) / greatest(count(*) OVER (PARTITION BY user_id) - 1, 1) AS worth FROM {{ ranks }})
{%- endmacro %}
SELECT
    user_id, item_id,
    {% if marked %}
    personal.source,
    {% endif %}
    {{ blend_weight }} * coalesce(personal.worth, 0) + (1 - {{ blend_weight }}) * popular.worth AS score
FROM {{ with_worth(own('popular_ranks')) }} AS popular
LEFT JOIN {{ with_worth(own('personal_ranks')) }} AS personal USING (user_id, item_id)
