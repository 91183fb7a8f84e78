{{ declare(key=['user_id', 'item_id'], columns=['rating', 'rated_at'], per_rating=true, staged=not has_ratings) }}
{{ include('store/current_ratings', events=own('all_events'), facts=facts) }}
