-- One row is a user who is in some pair.
SELECT row_number() OVER (ORDER BY user_id) AS position, user_id AS shown_user, user_id
FROM (SELECT DISTINCT user_id FROM {{ pairs }} AS pairs) AS users
