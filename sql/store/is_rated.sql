-- The one row tells whether a pair has a rating that counts.
WITH own AS (
    SELECT *
    FROM ({{ include('store/stored_rows', facts=facts) }}) AS stored
    WHERE user_id = {{ user }} AND item_id = {{ item }}
)

SELECT EXISTS ({{ include('store/current_ratings', facts=facts, events='own' | safe) }}) AS is_rated
