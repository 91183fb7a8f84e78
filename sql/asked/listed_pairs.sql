-- One row is a pair asked about, in the order asked.
SELECT
    position,
    shown_user,
    shown_item,
    {{ as_id('shown_user', text_users) }} AS user_id,
    {{ as_id('shown_item', text_items) }} AS item_id
FROM (
    SELECT
        unnest(range({{ users | length }})) AS position,
        unnest({{ users }}) AS shown_user,
        unnest({{ items }}) AS shown_item
) AS asked
