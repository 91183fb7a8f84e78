-- The one row tells whether any item passes the filters, and whether a user's ratings are all equal.
SELECT
    (SELECT count(*) > 0 FROM {{ ref('allowed_items') }} AS allowed) AS is_allowed,
    (SELECT count(*) > 0 FROM {{ own('user_means') }} AS means WHERE deviation = 0) AS is_constant
