-- One row is a view or a table, with whether it bears uusql's mark, or is the table of its weights.
SELECT
    lower(name) AS name,
    definition,
    starts_with(coalesce(comment, ''), {{ mark }}) OR contains(meta.weights, '"table": "' || name || '"') AS is_marked,
    meta.view_hashes
FROM (
    SELECT database_name, schema_name, view_name AS name, comment, sql AS definition FROM duckdb_views()
    UNION ALL
    SELECT database_name, schema_name, table_name AS name, comment, NULL AS definition FROM duckdb_tables()
) AS relations
CROSS JOIN (
    SELECT
        coalesce(max(value) FILTER (name = 'weights'), '') AS weights,
        coalesce(max(value) FILTER (name = 'view_hashes'), '') AS view_hashes
    FROM uusql.main.uusql_meta
) AS meta
WHERE database_name = 'uusql' AND schema_name = 'main'
