{{ declare(key=['user_id', 'item_id'], columns=['rating', 'rated_at'], per_rating=true, staged=not has_ratings) }}
{% if has_ratings %}
{{ include('store/current_ratings', events=own('all_events'), facts=facts) }}
{% else %}
{{ include('store/current_ratings', counted=own('counted_events'), facts=facts) }}
{% endif %}
