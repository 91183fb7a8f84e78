{{ declare(columns=['user_id', 'item_id', 'rating', 'rated_at', 'quantity', 'order_id', 'event'], per_rating=true) }}
{% if has_ratings %}
-- One row is an event that counts. Of a pair's ratings that is the current one.
SELECT
    user_id, item_id, rating, rated_at,
    1e0 AS quantity, CAST(NULL AS STRING) AS order_id, CAST(NULL AS STRING) AS event
FROM {{ own('current_ratings') }} AS rated
{% else %}
{{ include('store/counted_events', events=own('all_events'), facts=facts, takes_back=takes_back) }}
{% endif %}
