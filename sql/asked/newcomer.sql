-- The one row is someone who is not in the database.
SELECT
    1 AS position,
    CAST(NULL AS {{ id_type(text_users) }}) AS shown_user,
    {{ nobody(text_users) }} AS user_id
