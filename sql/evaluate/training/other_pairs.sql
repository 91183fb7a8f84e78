-- One row is an event to train on: one whose pair is not held out.
SELECT events.*
FROM {{ ref('all_events') }} AS events
ANTI JOIN {{ test }} AS test
    ON
        events.user_id = test.user_id
        AND events.item_id = test.item_id
        {% if keeps_past %}
        -- A purchase does not erase the earlier ones of its item.
        AND NOT coalesce(events.rated_at < test.rated_at, FALSE)
        {% endif %}
