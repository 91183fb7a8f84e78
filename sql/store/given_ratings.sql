-- One row is a rating that a caller gave, or took back. A greater position is later.
SELECT
    CAST(user_id AS {{ id_type(facts.text_users) }}) AS user_id,
    CAST(item_id AS {{ id_type(facts.text_items) }}) AS item_id,
    CAST(rating AS DOUBLE) AS rating,
    CAST(rated_at AS TIMESTAMP) AS rated_at,
    position
FROM {{ rows }} AS given
