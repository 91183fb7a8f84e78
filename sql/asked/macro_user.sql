-- The one row is the user whom a macro is asked about.
SELECT 1 AS position, for_user AS shown_user, {{ as_id('for_user', text_users) }} AS user_id
