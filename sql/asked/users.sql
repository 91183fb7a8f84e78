-- One row is a user asked about, with the id as it is stored and as it is shown.
SELECT
    position,
    shown_user,
    {{ as_id('shown_user', text_users) }} AS user_id
FROM unnest({{ users }}) WITH ORDINALITY AS asked (shown_user, position)
