{{ declare(columns=['user_id', 'item_id', 'rating', 'rated_at', 'position'] + facts.event_columns | list, per_rating=true) }}
{{ include('store/events', facts=facts) }}
