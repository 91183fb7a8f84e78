-- One row is an event of the user's: a stored one, or one that they bring, which is later than any.
SELECT {{ names(stored.columns) }} FROM {{ stored }} AS stored
UNION ALL
SELECT
    CAST(user_id AS {{ id_type(text_users) }}) AS user_id,
    CAST(item_id AS {{ id_type(text_items) }}) AS item_id,
    CAST(rating AS DOUBLE) AS rating,
    CAST('9999-01-01' AS TIMESTAMP) AS rated_at,
    9223372036854775807 AS position
    {% for column in event_columns %}
    , NULL AS {{ column | safe }}
    {% endfor %}
FROM {{ events }} AS brought
