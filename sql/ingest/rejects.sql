-- The one row tells of the lines that DuckDB could not split into the header's columns.
SELECT
    count(DISTINCT line) AS lines,
    min(line) AS first_line,
    arg_min(CAST(error_type AS STRING), line) AS cause,
    arg_min(left(trim(csv_line, chr(10) || chr(13)), 80), line) AS text,
    bool_or(error_type IN ('UNQUOTED VALUE', 'LINE SIZE OVER MAXIMUM', 'INVALID STATE')) AS runs_on
FROM temp.reject_errors
WHERE scan_id = (SELECT max(scans.scan_id) FROM temp.reject_scans AS scans)
