-- One row is a user asked about. Each gets a negative id of their own, so that a batch's ids
-- are dense whoever is in it, and a newcomer is like anyone else.
SELECT
    asked.position,
    asked.shown_user,
    CAST(-asked.position AS INTEGER) AS user_id,
    asked.user_id AS id,
    coalesce(codes.code, 0) AS code
FROM {{ ref('users') }} AS asked
LEFT JOIN {{ ref('user_codes') }} AS codes ON asked.user_id = codes.id
