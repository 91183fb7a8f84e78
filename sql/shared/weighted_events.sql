-- One row is an event that counts, with its weight for its kind, its quantity and its age.
{{ declare(columns=['user_id', 'item_id', 'rated_at', 'weight'], per_rating=true) }}
SELECT
    events.user_id, events.item_id, events.rated_at,
    1e0
    {% if kinds %}
    * CASE lower(events.event)
        {% for kind, worth in kinds.items() %}
        WHEN lower({{ kind }}) THEN {{ worth }}
        {% endfor %}
        ELSE 1e0
    END
    {% endif %}
    {% if quantity_power %}
    * pow(events.quantity, {{ quantity_power }})
    {% endif %}
    {% if half_life_days %}
    * pow(0.5e0, {{ age('events.rated_at', 'times') }} / {{ half_life_days }})
    {% endif %}
    AS weight
FROM {{ own('counted_events') }} AS events
{% if half_life_days %}
CROSS JOIN {{ ref('event_times') }} AS times
{% endif %}
{% if 'current_ratings' in replaced and not has_ratings %}
SEMI JOIN {{ own('current_ratings') }} AS rated USING (user_id, item_id)
{% endif %}
