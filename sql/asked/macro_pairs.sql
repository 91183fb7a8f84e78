-- One row is the user and an item asked about.
SELECT
    users.position,
    users.shown_user,
    asked.shown_item,
    users.user_id,
    {{ as_id('asked.shown_item', text_items) }} AS item_id
FROM unnest({{ items }}) AS asked (shown_item)
CROSS JOIN {{ users }} AS users
