-- One row is the user and an item asked about, numbered by item id.
SELECT
    row_number() OVER (ORDER BY {{ id_order('CAST(asked.shown_item AS STRING)', true) }}) AS position,
    users.shown_user,
    asked.shown_item,
    users.user_id,
    {{ as_id('asked.shown_item', text_items) }} AS item_id
FROM unnest({{ items }}) AS asked (shown_item)
CROSS JOIN {{ users }} AS users
