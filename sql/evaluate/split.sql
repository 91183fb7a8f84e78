-- One row is a rating, with the fold in which it is held out, or null if it never is.
-- The shuffle hashes the seed and the ids, so it does not depend on row order or threads.
WITH shuffled AS (
    SELECT
        user_id,
        item_id,
        rating,
        rated_at,
        md5_number_lower(concat({{ seed }}, ':', user_id, ':', item_id)) AS shuffle
    FROM {{ ref('current_ratings') }} AS ratings
)

SELECT
    user_id,
    item_id,
    rating,
    rated_at,
    CAST(
        {% if folds %}
        row_number() OVER (ORDER BY shuffle, user_id, item_id) % {{ folds }}
        {% elif holdout %}
        CASE
            WHEN
                row_number() OVER (ORDER BY shuffle, user_id, item_id)
                <= round({{ holdout }} * (SELECT count(*) FROM {{ ref('current_ratings') }} AS counted))
                THEN 0
        END
        {% else %}
        -- A user with no more than that many ratings keeps them all for training.
        CASE
            WHEN
                row_number() OVER (
                    PARTITION BY user_id ORDER BY rated_at DESC NULLS LAST, shuffle, item_id
                ) <= {{ last }}
                AND count(*) OVER (PARTITION BY user_id) > {{ last }}
                THEN 0
        END
        {% endif %}
        AS INTEGER
    ) AS fold
FROM shuffled
