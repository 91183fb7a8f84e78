-- One row is a name that uusql wants, but that one of the user's own objects has.
WITH objects AS (
    SELECT database_name, schema_name, table_name AS name, comment, {{ relations }} AS wanted
    FROM duckdb_tables()
    UNION ALL
    SELECT database_name, schema_name, view_name AS name, comment, {{ relations }} AS wanted
    FROM duckdb_views()
    UNION ALL
    SELECT database_name, schema_name, function_name AS name, comment, {{ macros }} AS wanted
    FROM duckdb_functions()
    -- IMPORT DATABASE restores no comments, but only uusql's macros find their views this way.
    WHERE NOT contains(macro_definition, 'current_query_id')
)

SELECT lower(name) AS name
FROM objects
WHERE
    database_name = 'uusql'
    AND schema_name = 'main'
    AND list_contains(wanted, lower(name))
    AND NOT starts_with(coalesce(comment, ''), {{ mark }})
