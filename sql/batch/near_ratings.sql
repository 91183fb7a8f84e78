-- One row is a candidate down to the cut of its item's tier, or of one `deeper` tiers below.
-- Joining on the tier never makes the other rows.
SELECT
    near.user_id,
    votes.item_id,
    near.neighbor_id,
    near.similarity,
    votes.rating,
    votes.centered
FROM {{ ref('centered_ratings') }} AS votes
INNER JOIN (
    SELECT
        similar_users.*,
        cuts.tier
    FROM similar_users
    INNER JOIN cuts ON similar_users.user_id = cuts.user_id AND similar_users.similarity >= cuts.cut
) AS near
    ON votes.user_id = near.neighbor_id
    AND near.tier = greatest(votes.tier - {{ deeper }}, {{ low_tier }})
