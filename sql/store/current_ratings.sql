-- One row is the rating that counts for a user and an item.
SELECT
    user_id,
    item_id,
    {% if facts.has_ratings %}
    rating,
    rated_at
    {% else %}
    max(rating) AS rating,
    max(rated_at) AS rated_at
    {% endif %}
{% if counted is defined %}
FROM {{ counted if facts.has_ratings else spread(counted, 'user_id') }} AS counted
{% else %}
FROM ({{ include('store/counted_events', facts=facts, events=events) }}) AS counted
{% endif %}
{% if not facts.has_ratings %}
WHERE user_id IS NOT NULL
GROUP BY user_id, item_id
{% endif %}
