-- One row is a rating by someone who is not in the database.
SELECT
    {{ nobody(text_users) }} AS user_id,
    CAST(unnest({{ rated_items }}) AS {{ id_type(text_items) }}) AS item_id,
    CAST(unnest({{ rated_values }}) AS DOUBLE) AS rating
