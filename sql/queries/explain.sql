-- One row is a neighbor behind a score: start plus all contributions is the score.
-- A score without neighbors has one row, and so has a pair without a score, with the reason.
WITH parts AS (
    SELECT
        NULL AS kind,
        NULL AS neighbor_rank,
        NULL AS neighbor_id,
        NULL AS neighbor_title,
        NULL AS similarity,
        NULL AS shared,
        NULL AS rating,
        NULL AS contribution
    WHERE FALSE
    {% for side in sides %}
    UNION ALL
    SELECT * FROM {{ ref(side) }}
    {% endfor %}
)

SELECT
    answer.user_id,
    answer.item_id,
    answer.title,
    parts.kind,
    parts.neighbor_id,
    parts.neighbor_title,
    parts.similarity,
    parts.shared,
    parts.rating,
    CASE WHEN answer.score IS NOT NULL THEN coalesce(parts.contribution, 0e0) END AS contribution,
    answer.start,
    {% if uses_biases %}
    (SELECT mean FROM {{ ref('overall') }}) AS global_mean,
    (SELECT coalesce(max(bias), 0) FROM {{ ref('own_user_biases') }}) AS user_bias,
    (
        SELECT coalesce(max(bias), 0)
        FROM {{ ref('item_biases') }}
        WHERE item_id IN (SELECT pairs.item_id FROM {{ ref('pairs') }} AS pairs)
    ) AS item_bias,
    {% endif %}
    answer.score,
    answer.prediction,
    {% if has_fallback %}
    answer.source,
    {% endif %}
    answer.reason
FROM {{ ref('answer') }} AS answer
LEFT JOIN parts ON TRUE
ORDER BY parts.kind DESC, parts.neighbor_rank ASC
