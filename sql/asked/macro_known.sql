-- {{ about }}
SELECT * FROM {{ rows }}
UNION ALL BY NAME
SELECT
    error(concat({{ 'unknown ' ~ side ~ ' ' }}, {{ id }}, ': no ratings are stored under that id'))
        AS {{ side | safe }}_id
WHERE NOT EXISTS (
    SELECT 1 FROM {{ ref('current_ratings') }} AS rated
    WHERE rated.{{ side | safe }}_id = {{ as_id(id, text_users if side == 'user' else text_items) }}
)
