-- The bundled sample's film titles must not label the ratings that replace it.
DELETE FROM items
WHERE NOT EXISTS (
    SELECT
        CAST(item_id AS STRING) AS id,
        title
    FROM items
    EXCEPT
    SELECT
        CAST(item_id AS STRING) AS id,
        title
    FROM read_parquet({{ sample }})
)
