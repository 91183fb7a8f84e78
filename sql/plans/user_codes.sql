-- One row is a user, with a dense code in id order.
{{ declare(key=['code'], columns=['id']) }}
SELECT CAST(row_number() OVER (ORDER BY {{ id_order('user_id', text_users) }}) AS INTEGER) AS code, user_id AS id
FROM {{ ref('user_means') }} AS known
