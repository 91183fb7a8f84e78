-- One row is a given rating of a pair for which some given row is not the stored one.
SELECT *
FROM given
SEMI JOIN (
    SELECT
        offered.user_id,
        offered.item_id
    FROM given AS offered
    ANTI JOIN ratings
        ON
            offered.user_id = ratings.user_id
            AND offered.item_id = ratings.item_id
            AND offered.rating IS NOT DISTINCT FROM ratings.rating
            AND offered.rated_at IS NOT DISTINCT FROM ratings.rated_at
) AS changed USING (user_id, item_id)
