-- One row is an item that someone has rated, with its number of ratings.
{{ declare(key=['item_id'], columns=['rating_count'], apart=true) }}
{% if has_ratings or 'current_ratings' in replaced %}
SELECT item_id, count(*) AS rating_count
FROM {{ ref('current_ratings') }} AS rated
{% else %}
-- A user counts once, and so does each event of a guest.
SELECT item_id, count(DISTINCT user_id) + count(*) - count(user_id) AS rating_count
FROM {{ ref('counted_events') }} AS events
{% endif %}
GROUP BY item_id
