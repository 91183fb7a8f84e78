-- One row is a view or a table of the user's own.
SELECT lower(name) AS name, definition
FROM (
    SELECT database_name, schema_name, view_name AS name, comment, sql AS definition FROM duckdb_views()
    UNION ALL
    SELECT database_name, schema_name, table_name AS name, comment, NULL AS definition FROM duckdb_tables()
) AS relations
WHERE
    database_name = 'uusql' AND schema_name = 'main' AND NOT starts_with(coalesce(comment, ''), {{ mark }})
    -- IMPORT DATABASE restores no comments.
    AND NOT EXISTS (
        SELECT 1 FROM uusql.main.uusql_meta AS meta
        WHERE
            (meta.name = 'view_hashes' AND contains(meta.value, md5(relations.definition)[:12]))
            OR (meta.name = 'weights' AND contains(meta.value, '"table": "' || relations.name || '"'))
    )
