-- The one row tells whether a pair has a rating, and whether a row from the future would overrule
-- a new one. In a log only events and rows that take them back overrule each other.
WITH own AS (
    SELECT *
    FROM ({{ include('store/stored_rows', facts=facts) }}) AS stored
    WHERE
        user_id = CAST({{ user }} AS {{ id_type(facts.text_users) }})
        AND item_id = CAST({{ item }} AS {{ id_type(facts.text_items) }})
)

SELECT
    {% if rating is none %}
    EXISTS ({{ include('store/current_ratings', facts=facts, events='own' | safe) }}) AS may_change,
    {% else %}
    TRUE AS may_change,
    {% endif %}
    count(*) > 0 AS is_overruled
FROM own
WHERE
    rated_at > make_timestamp(epoch_us(now()))
    AND ({{ facts.has_ratings }} OR (rating IS NULL) <> ({{ rating }} IS NULL))
