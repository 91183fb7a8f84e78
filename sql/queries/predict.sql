-- One row is a pair asked about, with its prediction, or nulls where there is no score.
SELECT
    asked.shown_user AS user_id,
    asked.shown_item AS item_id,
    items.title,
    predictions.prediction,
    predictions.score,
    {% if with_start %}
    predictions.baseline AS start,
    {% endif %}
    {% if with_position %}
    asked.position,
    {% endif %}
    CASE WHEN predictions.score IS NOT NULL THEN predictions.neighbors END AS neighbors
    {% if has_fallback %}
    , predictions.source
    {% endif %}
    {% if with_reason %}
    , CASE
        WHEN predictions.score IS NOT NULL THEN NULL
        WHEN popularity.item_id IS NULL AND items.item_id IS NULL THEN 'unknown item'
        WHEN popularity.item_id IS NULL THEN 'nobody has rated this item'
        WHEN means.user_id IS NULL THEN 'unknown user'
        {% if needs_varied_ratings %}
        WHEN means.deviation = 0
            THEN 'this user''s ratings are all equal, so nobody is similar to them'
        {% endif %}
        WHEN predictions.neighbors >= {{ min_neighbors }}
            THEN 'every neighbor has a similarity of 0'
        ELSE concat(
            'too few neighbors: ', coalesce(predictions.neighbors, 0),
            ', and --min-neighbors is ', {{ min_neighbors }}
        )
    END AS reason
    {% endif %}
FROM {{ ref('asked_pairs') }} AS asked
LEFT JOIN {{ ref('predictions') }} AS predictions
    ON asked.user_id = predictions.user_id AND asked.item_id = predictions.item_id
LEFT JOIN {{ ref('items') }} AS items ON asked.item_id = items.item_id
{% if with_reason %}
LEFT JOIN {{ ref('item_popularity') }} AS popularity ON asked.item_id = popularity.item_id
LEFT JOIN {{ ref('own_user_means') }} AS means ON asked.user_id = means.user_id
{% endif %}
ORDER BY asked.position
