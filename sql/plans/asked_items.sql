-- One row is an item that those asked about have rated, with how many of them have.
{{ declare(key=['item_id'], columns=['rating_count']) }}
SELECT item_id, count(*) AS rating_count
FROM {{ own('current_ratings', 'user_id') }} AS rated
GROUP BY item_id
