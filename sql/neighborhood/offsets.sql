-- One row is a user and an item, with the weighted mean of the neighbors' centered ratings.
{% if implicit %}
-- With implicit feedback it is their weighted sum.
{% endif %}
{{ declare(key=['user_id', 'item_id'], columns=['neighbors', 'divisor', 'score_offset']) }}
{% from 'neighborhood/weight.sql' import weight with context %}
SELECT *, CASE WHEN neighbors >= {{ min_neighbors }} THEN weighted_sum / nullif(divisor, 0) END AS score_offset
FROM (
    SELECT
        user_id, item_id, count(*) AS neighbors, sum({{ weight }} * centered) AS weighted_sum,
        {% if implicit %}
        1e0 AS divisor
        {% else %}
        sum(abs({{ weight }})){% if offset_damping %} + {{ offset_damping }}{% endif %} AS divisor
        {% endif %}
    FROM {{ own('neighbors') }} AS nearest
    GROUP BY item_id, user_id
) AS sums
