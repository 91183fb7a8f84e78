SELECT * FROM {{ parts[0] }} AS first_part UNION ALL SELECT * FROM {{ parts[1] }} AS second_part
