-- One row is an event of a log that no later row without a rating has taken back.
SELECT given.*
FROM {{ events }} AS given
ANTI JOIN (SELECT * FROM {{ events }} AS taken WHERE rating IS NULL) AS taken_back
    ON
        given.user_id = taken_back.user_id
        AND given.item_id = taken_back.item_id
        AND CASE
            WHEN given.rated_at <> taken_back.rated_at THEN given.rated_at < taken_back.rated_at
            ELSE given.position < taken_back.position
        END
WHERE given.rating IS NOT NULL
