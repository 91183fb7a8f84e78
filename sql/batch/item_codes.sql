-- One row is an item, with a dense code in id order. Two tiers up, an item has twice the raters.
SELECT
    CAST(row_number() OVER (ORDER BY {{ id_order('item_id', text_items) }}) AS INTEGER) AS code,
    item_id AS id,
    items.title,
    CAST(round(2 * log2(popularity.rating_count)) AS TINYINT) AS tier
FROM {{ ref('item_popularity') }} AS popularity
FULL JOIN (
    SELECT DISTINCT ON (item_id)
        item_id,
        title
    FROM {{ ref('items') }} WHERE item_id IS NOT NULL
) AS items USING (item_id)
