-- One row is a user, or an item, that is asked about and has no ratings.
SELECT asked.shown_user
FROM {{ asked }} AS asked
ANTI JOIN {{ known }} AS known ON asked.user_id = known.{{ id }}
ORDER BY asked.position
