-- One row is a pair from a file, in the file's order.
SELECT
    position,
    CAST(user_id AS {{ id_type(text_users or file_text_users) }}) AS shown_user,
    CAST(item_id AS {{ id_type(text_items or file_text_items) }}) AS shown_item,
    {{ as_id('pairs.user_id', text_users) if text_users or file_text_users else 'pairs.user_id' | safe }} AS user_id,
    {{ as_id('pairs.item_id', text_items) if text_items or file_text_items else 'pairs.item_id' | safe }} AS item_id,
    rating
FROM ({{ events }}) AS pairs
