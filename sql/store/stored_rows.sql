-- One row is a row of the table `ratings`, with its place there.
SELECT
    user_id,
    item_id,
    rating,
    rated_at,
    rowid AS position
    {% for column in facts.event_columns %}
    , {{ column | safe }}
    {% endfor %}
FROM {{ schema | default('') | safe }}ratings
