-- One row is the rating that counts for a pair of the input.
SELECT
    user_id,
    CAST(item_id AS {{ id_type(text_items) }}) AS item_id,
    rating
FROM ({{ include('store/latest_events', events=events) }}) AS latest
WHERE rating IS NOT NULL
