-- The one row is a rating given, or taken back, just now.
SELECT
    {{ user }} AS user_id,
    {{ item }} AS item_id,
    CAST({{ rating }} AS DOUBLE) AS rating,
    make_timestamp(epoch_us(now())) AS rated_at,
    1 AS position
