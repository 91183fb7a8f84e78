-- One row is a user and an item that could be in their list, where all users rank items alike:
-- each item that they have had lets one more in. A few spare places cover scores that nearly tie.
WITH own_spares AS (
    SELECT user_id, coalesce(means.rating_count, 0) + 10 AS spare
    FROM {{ own('known_users') }} AS askers
    LEFT JOIN {{ own('user_means') }} AS means USING (user_id)
    {% if listable %}
    ANTI JOIN (SELECT user_id FROM {{ listable }} AS best GROUP BY user_id HAVING count(*) >= {{ n }}) AS served
        USING (user_id)
    {% endif %}
),

{% if reached %}
-- So does each that an offset has moved, unless it lies below even the places that all of those let in.
moved AS (
    SELECT user_id, count(*) AS pairs
    FROM {{ reached }} AS reached
    INNER JOIN {{ places }} AS places USING (item_id)
    INNER JOIN own_spares USING (user_id)
    INNER JOIN (SELECT user_id, count(*) AS pairs FROM {{ reached }} AS reached GROUP BY user_id) AS totals USING (user_id)
    WHERE places.place <= {{ n }} + own_spares.spare + totals.pairs
    GROUP BY user_id
),

users AS (SELECT user_id, spare + coalesce(moved.pairs, 0) AS spare FROM own_spares LEFT JOIN moved USING (user_id))
{% else %}
users AS (SELECT user_id, spare FROM own_spares)
{% endif %}

SELECT users.user_id, places.item_id
FROM users
INNER JOIN {{ places }} AS places ON places.place <= {{ n }} + users.spare
WHERE
    places.place <= {{ n }} + (SELECT max(everyone.spare) FROM users AS everyone)
    {% if cap %}
    AND places.place_in_group <= {{ cap }} + users.spare
    {% endif %}
