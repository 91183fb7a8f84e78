SELECT * EXCLUDE (is_tied) FROM {{ barred }} AS barred WHERE is_tied
