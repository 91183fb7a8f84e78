-- One row is a given rating of a pair for which some given row is not the stored one.
SELECT *
FROM given
SEMI JOIN (
    SELECT
        given.user_id,
        given.item_id
    FROM given
    ANTI JOIN ratings
        ON
            given.user_id = ratings.user_id
            AND given.item_id = ratings.item_id
            AND given.rating IS NOT DISTINCT FROM ratings.rating
            AND given.rated_at IS NOT DISTINCT FROM ratings.rated_at
) AS changed USING (user_id, item_id)
