-- One row is a neighbor, with its part of the score's distance from the starting point.
SELECT
    {{ kind }} AS kind,
    neighbors.neighbor_rank,
    neighbors.neighbor_id,
    {% if kind == 'item' %}
    (SELECT title FROM {{ ref('items') }} WHERE item_id = neighbors.neighbor_id) AS neighbor_title,
    {% else %}
    CAST(NULL AS STRING) AS neighbor_title,
    {% endif %}
    neighbors.similarity,
    compared.shared,
    neighbors.rating,
    CASE
        WHEN offsets.score_offset IS NOT NULL
            THEN {{ share }} * scores.spread * neighbors.weight * neighbors.centered / offsets.divisor
    END AS contribution
FROM {{ ref('neighbors') }} AS neighbors
INNER JOIN {{ ref('offsets') }} AS offsets
    ON neighbors.user_id = offsets.user_id AND neighbors.item_id = offsets.item_id
INNER JOIN {{ ref('neighborhood_scores') }} AS scores
    ON neighbors.user_id = scores.user_id AND neighbors.item_id = scores.item_id
INNER JOIN {{ ref('raw_similarities') }} AS compared
    ON neighbors.user_id = compared.user_id AND neighbors.neighbor_id = compared.neighbor_id
