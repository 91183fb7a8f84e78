-- The one row is that user, unless they have ratings.
SELECT user_id FROM {{ users }} AS users
WHERE NOT EXISTS (
    SELECT 1 FROM {{ ref('current_ratings') }} AS rated WHERE rated.user_id = {{ as_id('for_user', text_users) }}
)
