-- All rows of a step, with those of one user as their new events make them.
SELECT {{ names(whole.columns) }} FROM {{ whole }} AS stored WHERE NOT coalesce(user_id IN {{ ids }}, FALSE)
UNION ALL
SELECT {{ names(whole.columns) }} FROM {{ fresh }} AS fresh
