-- One row is an event: a rating, superseded or not, or a line of a log. A greater position is later.
{% set home = schema | default('') %}
{{ include('store/stored_rows', facts=facts, schema=home) }}
{% if facts.has_ratings and has_history | default(true) %}
UNION ALL
SELECT
    past.user_id,
    past.item_id,
    past.rating,
    past.rated_at,
    past.rowid - 4611686018427387904 AS position
FROM {{ home | safe }}uusql_history AS past
-- A pair that was deleted has no past, and no past is later than the present.
SEMI JOIN {{ home | safe }}ratings AS present
    ON
        past.user_id = present.user_id
        AND past.item_id = present.item_id
        AND NOT coalesce(past.rated_at > present.rated_at, FALSE)
{% endif %}
