SELECT * FROM {{ rows }} AS step WHERE {{ column }} IN {{ ids }}
