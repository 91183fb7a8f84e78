-- One row is a rating, with its distance from the baseline (by default, the user's mean).
SELECT
    user_id,
    item_id,
    rating,
    (rating - baseline) / spread AS centered
FROM {{ baselines(ref('current_ratings')) }} AS rated
