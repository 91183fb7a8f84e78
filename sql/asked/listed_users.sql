-- One row is a user from a list, in the types that an export has.
SELECT
    position,
    CAST(shown_user AS {{ id_type(is_text) }}) AS shown_user,
    CAST(user_id AS {{ id_type(text_users) }}) AS user_id
FROM {{ listed }} AS listed
