-- One row is a user and an item that has a score, with the score clamped to the rating scale.
{% set marked = fallback != 'none' %}
{{ declare(key=['user_id', 'item_id'], columns=['prediction', 'score', 'neighbors'] + ['source'] * marked) }}
{% set clamped = 'least(greatest(score, lowest), highest)' | safe %}
SELECT
    user_id, item_id,
    {% if not predicts %}
    CAST(NULL AS DOUBLE) AS prediction,
    {% elif fills and fallback == 'popular' %}
    CASE WHEN is_own THEN {{ clamped }} END AS prediction,
    {% else %}
    {{ clamped }} AS prediction,
    {% endif %}
    {% if fills %}
    score, neighbors, CASE WHEN is_own THEN {{ model }} ELSE {{ fallback }} END AS source
-- The fallback answers where the model does not. Unlike a join, a union lets a filter reach both.
FROM (
    SELECT
        user_id, item_id, coalesce(max(score), max(filling)) AS score, max(neighbors) AS neighbors,
        max(score) IS NOT NULL AS is_own
    {% set offers %}(
        SELECT user_id, item_id, score, NULL AS filling, neighbors FROM {{ own('scores') }} AS scored
        UNION ALL
        SELECT user_id, item_id, NULL AS score, score AS filling, neighbors FROM {{ own('fallback_scores') }} AS filled
    ){% endset %}
    FROM {{ spread(offers, 'user_id') }} AS offers
    GROUP BY item_id, user_id
) AS scores
    {% else %}
    score, neighbors{% if marked %}, {{ model }} AS source{% endif %}

FROM {{ own('scores') }} AS scores
    {% endif %}
{% if predicts %}
CROSS JOIN {{ ref('rating_scale') }} AS scale
{% endif %}
