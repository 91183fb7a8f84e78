-- One row is a pair that counts in a test file, with the time of its first event there.
SELECT
    row_number() OVER () AS position,
    user_id,
    item_id,
    counted.rating,
    firsts.rated_at
FROM ({{ include('store/current_ratings', facts=facts, events=events) }}) AS counted
INNER JOIN (
    SELECT user_id, item_id, min(rated_at) AS rated_at
    FROM {{ events }} AS given
    GROUP BY user_id, item_id
) AS firsts USING (user_id, item_id)
