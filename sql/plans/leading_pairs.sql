-- One row is a user and an item that could be in their list, where all users rank items alike:
-- each item that they have had lets one more in, as does any that an offset has moved.
-- A few spare places cover scores that nearly tie.
WITH users AS (
    SELECT user_id, coalesce(means.rating_count, 0){% if reached %} + coalesce(moved.pairs, 0){% endif %} + 10 AS spare
    FROM {{ own('known_users') }} AS askers
    LEFT JOIN {{ own('user_means') }} AS means USING (user_id)
    {% if reached %}
    LEFT JOIN (SELECT user_id, count(*) AS pairs FROM {{ reached }} AS reached GROUP BY user_id) AS moved USING (user_id)
    {% endif %}
    {% if listable %}
    ANTI JOIN (SELECT user_id FROM {{ listable }} AS best GROUP BY user_id HAVING count(*) >= {{ n }}) AS served
        USING (user_id)
    {% endif %}
)

SELECT users.user_id, places.item_id
FROM users
INNER JOIN {{ places }} AS places ON places.place <= {{ n }} + users.spare
WHERE
    places.place <= {{ n }} + (SELECT max(everyone.spare) FROM users AS everyone)
    {% if cap %}
    AND places.place_in_group <= {{ cap }} + users.spare
    {% endif %}
