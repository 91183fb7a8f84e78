-- One row is a user who has rated something, with their number of ratings.
{{ declare(key=['user_id'], columns=['rating_count']) }}
SELECT user_id, rating_count
FROM {{ own('user_means') }} AS means
