-- One row is a score, with its prediction: the score clamped to the rating scale.
SELECT
    scores.*,
{% if predicts %}
    CASE
        WHEN scores.score < scale.lowest THEN scale.lowest
        WHEN scores.score > scale.highest THEN scale.highest
        ELSE scores.score
    END AS prediction
FROM {{ ref('scores') }} AS scores
CROSS JOIN {{ ref('scale') }} AS scale
{% else %}
    CAST(NULL AS DOUBLE) AS prediction
FROM {{ ref('scores') }} AS scores
{% endif %}
