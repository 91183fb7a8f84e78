-- One row is an asker's centered rating, with the tier of their number of ratings.
SELECT votes.*, peaks.tier
FROM {{ votes }} AS votes
INNER JOIN {{ peaks }} AS peaks ON votes.{{ other }} = peaks.{{ other }}
