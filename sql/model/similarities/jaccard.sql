-- One row is two users, with the items that both rated as a share of those that either rated.
WITH counts AS (
    SELECT
        user_id,
        neighbor_id,
        count(*) AS shared
    FROM {{ ref('shared_ratings') }}
    GROUP BY neighbor_id, user_id
)

SELECT
    counts.user_id,
    counts.neighbor_id,
    counts.shared,
    counts.shared / (mine.rating_count + theirs.rating_count - counts.shared) AS similarity
FROM counts
INNER JOIN {{ ref('own_user_norms') }} AS mine ON counts.user_id = mine.user_id
INNER JOIN {{ ref('user_norms') }} AS theirs ON counts.neighbor_id = theirs.user_id
