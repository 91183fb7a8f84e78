-- One row is a user and an item that has a score, with the score clamped to the rating scale.
SELECT
    user_id,
    item_id,
    prediction,
    score,
    neighbors
    {% if has_fallback %}
    , source
    {% endif %}
FROM {{ ref('predictions') }}
WHERE score IS NOT NULL
