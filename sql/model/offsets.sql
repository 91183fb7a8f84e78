-- One row is a user and an item, with the weighted mean of the neighbors' centered ratings.
-- With implicit feedback every such rating is 1, and the offset is the weighted sum instead.
WITH sums AS (
    SELECT
        user_id,
        item_id,
        count(*) AS neighbors,
        sum(weight * centered) AS weighted_sum,
        {% if implicit %}
        1e0 AS divisor
        {% else %}
        nullif(sum(abs(weight)) + {{ offset_damping }}, 0) AS divisor
        {% endif %}
    FROM {{ ref('neighbors') }}
    GROUP BY item_id, user_id
)

SELECT
    user_id,
    item_id,
    neighbors,
    divisor,
    CASE WHEN neighbors >= {{ min_neighbors }} THEN weighted_sum / divisor END AS score_offset
FROM sums
