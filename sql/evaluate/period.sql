-- One row is a rating that would count if a period's events were all that there is.
{% set events -%}
(
    SELECT *
    FROM {{ ref('all_events') }} AS events
    WHERE
        rated_at >= CAST({{ start }} AS TIMESTAMP)
        AND rated_at < CAST({{ end or 'infinity' }} AS TIMESTAMP)
)
{%- endset %}
{% if 'current_ratings' in replaced %}
-- The user's formula says which pairs count, and on what scale.
SELECT own.*
FROM {{ ref('current_ratings') }} AS own
SEMI JOIN ({{ include('store/current_ratings', facts=facts, events=events) }}) AS period USING (user_id, item_id)
{% else %}
{{ include('store/current_ratings', facts=facts, events=events) }}
{% endif %}
