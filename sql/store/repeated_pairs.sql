-- One row is the hash of a pair that has several rows. Sorting hashes takes little memory.
SELECT DISTINCT pair
FROM (
    SELECT hash(user_id, item_id) AS pair
    FROM ratings
    QUALIFY pair = lag(pair) OVER (ORDER BY pair)
) AS repeats
