-- One row is a user and an item that the fit sees. A history costs its length squared, so a long
-- one keeps only its latest items, and a hash of the ids settles ties of time.
{{ declare(key=['user_id', 'item_id'], columns=['user_weight'], per_rating=true, joined_by='user_id', staged=true) }}
SELECT user_id, item_id, user_weight
FROM {{ ref('current_ratings') }} AS rated
INNER JOIN {{ ref('history_sizes') }} AS sizes USING (user_id)
WHERE size <= {{ max_history }}
UNION ALL
SELECT user_id, item_id, user_weight
FROM (
    SELECT
        user_id, item_id, user_weight,
        row_number() OVER (
            PARTITION BY user_id ORDER BY rated_at DESC NULLS LAST, md5(concat(user_id, ':', item_id))
        ) AS place
    FROM {{ ref('current_ratings') }} AS rated
    INNER JOIN {{ ref('history_sizes') }} AS sizes USING (user_id)
    WHERE size > {{ max_history }}
) AS long_histories
WHERE place <= {{ max_history }}
