-- The one row has the fallback list that an export left in its table's comment, as JSON.
SELECT regexp_extract(comment, '^Exported by uusql .*? Fallback: (.*)$', 1, 's') AS list
FROM duckdb_tables()
WHERE database_name = 'uusql' AND schema_name = 'main' AND lower(table_name) = lower({{ table }})
