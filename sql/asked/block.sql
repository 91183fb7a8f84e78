-- One row is a user of one block, with the columns of asked/users.sql.
SELECT
    user_id AS position,
    user_id AS shown_user,
    user_id
FROM {{ ref('subjects') }}
WHERE pmod(xxhash64(user_id), {{ blocks }}) = {{ block }}
