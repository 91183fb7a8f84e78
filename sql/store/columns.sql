-- One row is a column of one of the tables that hold the data.
SELECT
    lower(table_name) AS table_name,
    lower(column_name) AS column_name,
    data_type,
    is_nullable,
    column_default IS NOT NULL AS has_default
FROM duckdb_columns()
WHERE
    database_name = 'uusql'
    AND schema_name = 'main'
    AND lower(table_name) IN ('ratings', 'items', 'uusql_history')
