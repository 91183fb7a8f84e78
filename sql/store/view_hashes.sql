-- The one row has a hash of each view that uusql wrote.
SELECT string_agg(md5(sql)[:12], ' ' ORDER BY view_name) AS hashes
FROM duckdb_views()
WHERE database_name = 'uusql' AND starts_with(comment, {{ mark }})
