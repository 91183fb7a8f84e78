-- One row is a user (or item) that an export has yet to reach, numbered afresh.
SELECT
    row_number() OVER (ORDER BY subjects.user_id, subjects.position) AS position,
    subjects.shown_user,
    subjects.user_id
FROM {{ subjects }} AS subjects
ANTI JOIN {{ done }} AS done ON subjects.shown_user = done.{{ key }}
