-- One row is an index that the user has put on a table.
SELECT
    index_name,
    sql
FROM duckdb_indexes()
WHERE database_name = 'uusql' AND schema_name = 'main' AND lower(table_name) = {{ table }}
