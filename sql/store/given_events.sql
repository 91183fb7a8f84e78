-- One row is an event that a caller gave. It happened just now, unless it says that it was earlier.
SELECT
    CAST(user_id AS {{ id_type(facts.text_users) }}) AS user_id,
    CAST(item_id AS {{ id_type(facts.text_items) }}) AS item_id,
    CAST(rating AS DOUBLE) AS rating,
    least(CAST(rated_at AS TIMESTAMP), make_timestamp(epoch_us(now()))) AS rated_at,
    CAST(quantity AS DOUBLE) AS quantity,
    CAST(order_id AS STRING) AS order_id,
    CAST(event AS STRING) AS event,
    position
FROM {{ rows }} AS given
