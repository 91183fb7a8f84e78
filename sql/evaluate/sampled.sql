-- The held-out ratings of a seeded sample of users.
SELECT *
FROM {{ test }}
WHERE shown_user IN (
    SELECT users.shown_user
    FROM (SELECT DISTINCT shown_user FROM {{ test }}) AS users
    ORDER BY md5_number_lower(concat({{ seed }}, ':', users.shown_user)), users.shown_user
    LIMIT {{ most }}
)
