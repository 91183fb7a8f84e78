-- One row is an event of an input, with its ids in the database's types.
SELECT * REPLACE (
    CAST(user_id AS {{ id_type(facts.text_users) }}) AS user_id,
    CAST(item_id AS {{ id_type(facts.text_items) }}) AS item_id
)
FROM ({{ events }}) AS given
