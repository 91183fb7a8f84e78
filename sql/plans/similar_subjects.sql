-- One row is a user or an item to compare with the others, with about how many rows that takes.
SELECT asked.position, asked.user_id AS stored_id, least(counts.rating_count * {{ per_rating }}, {{ most }}) AS cost
FROM {{ asked }} AS asked
INNER JOIN {{ counts }} AS counts ON asked.user_id = counts.{{ id }}
