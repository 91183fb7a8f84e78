SELECT * FROM {{ unfiltered(rows) }} AS step
