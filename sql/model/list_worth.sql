-- One row is an item in a user's list, worth 1 at the top and 0 at the bottom.
SELECT
    ranks.*,
    1 - (ranks.rank - 1) / greatest(count(*) OVER (PARTITION BY ranks.user_id) - 1, 1) AS worth
FROM {{ ref('ranks') }} AS ranks
