-- One row is a neighbor behind a score: start plus all contributions is the score.
-- A score without neighbors has one row, and so has a pair without a score, with the reason.
{% macro of_item(relation, column, otherwise) -%}
(SELECT coalesce(max({{ column | safe }}), {{ otherwise }}) FROM {{ relation }} WHERE item_id IN (SELECT pair.item_id FROM {{ asked }} AS pair))
{%- endmacro %}
{% set lift %}{{ of_item(ref('item_trends'), 'trend', 1.0) if trend else 1.0 }}{% endset %}
WITH parts AS (
    SELECT
        NULL AS kind, NULL AS rank, NULL AS neighbor_id, NULL AS neighbor_title,
        NULL AS similarity, NULL AS shared, NULL AS rating, NULL AS contribution
    WHERE FALSE
    {% for part in parts %}
    UNION ALL
    SELECT
        {{ part.neighbors[:4] }} AS kind, part.rank, part.neighbor_id,
        {% if part.neighbors == 'item_id' %}
        (SELECT min(title) FROM {{ ref('item_titles') }} AS titles WHERE titles.item_id = part.neighbor_id) AS neighbor_title,
        {% else %}
        CAST(NULL AS STRING) AS neighbor_title,
        {% endif %}
        part.similarity, part.shared, part.rating, part.contribution * {{ lift }} AS contribution
    FROM {{ part }} AS part
    {% endfor %}
)

SELECT
    answer.user_id, answer.item_id, answer.title,
    parts.kind, parts.neighbor_id, parts.neighbor_title, parts.similarity, parts.shared, parts.rating,
    CASE WHEN answer.score IS NOT NULL THEN coalesce(parts.contribution, 0e0) END AS contribution,
    {% if scores %}
    coalesce((SELECT max(baseline) FROM {{ scores }} AS scores), answer.score) AS start,
    {% else %}
    answer.score AS start,
    {% endif %}
    {% if shows_biases %}
    (SELECT mean FROM {{ ref('rating_summary') }}) AS global_mean,
    (SELECT coalesce(max(bias), 0) FROM {{ own('user_biases') }}) AS user_bias,
    {{ of_item(ref('item_biases'), 'bias', 0) }} AS item_bias,
    {% endif %}
    {% if trend %}
    {{ lift }} AS trend,
    {% endif %}
    answer.score, answer.prediction,
    {% if fallback != 'none' %}
    answer.source,
    {% endif %}
    answer.reason
FROM {{ answer }} AS answer
LEFT JOIN parts ON TRUE
ORDER BY parts.kind DESC, parts.rank ASC
