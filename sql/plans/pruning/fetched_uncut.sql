-- One row is a candidate of one of some pairs. It comes from the same join as the bounds, since a
-- popular item has far more raters than a user has neighbors.
{% macro of_items(rows, has_items) -%}
{% if has_items -%}
(SELECT * FROM {{ rows }} AS step SEMI JOIN {{ pairs }} AS pairs USING (item_id))
{%- else %}{{ rows }}{% endif %}
{%- endmacro %}
SELECT candidates.*
FROM (
    SELECT near.{{ me }}, votes.{{ other }}, near.neighbor_id, near.similarity, votes.rating, votes.centered
    FROM {{ of_items(votes, other == 'item_id') }} AS votes
    INNER JOIN {{ of_items(reaches, me == 'item_id') }} AS near ON votes.{{ me }} = near.neighbor_id
    OFFSET 0  -- noqa: AM09
) AS candidates
SEMI JOIN {{ pairs }} AS pairs USING (user_id, item_id)
