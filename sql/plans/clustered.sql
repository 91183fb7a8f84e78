SELECT * FROM {{ rows }} AS step{{ clustered_by(column) }}
