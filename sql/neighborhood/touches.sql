-- One row is a user and an item that they touched. A pair with one plain event counts as 1.
{{ declare(key=['user_id', 'item_id'], columns=['rating', 'centered'], per_rating=true) }}
{% if weighted %}
SELECT user_id, item_id, 1e0 AS rating, strength / ln(2e0) AS centered
FROM {{ own('pair_strengths') }} AS strengths
{% else %}
SELECT user_id, item_id, 1e0 AS rating, 1e0 AS centered
FROM {{ own('current_ratings') }} AS rated
{% endif %}
