-- One row is a user (or item) that has ratings, with the columns of asked/users.sql.
SELECT
    row_number() OVER (ORDER BY {{ id }}) AS position,
    {{ id }} AS shown_user,
    {{ id }} AS user_id
FROM {{ ref('source') }}
