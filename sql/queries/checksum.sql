-- The one row changes whenever a row does, in whatever order they come.
SELECT count(*) AS row_count, {{ sum_of_hashes('checked') }} AS checksum FROM {{ rows }} AS checked
