-- One row is a {{ me }} and a bucket, with its reach: the highest tier at which fewer than k votes can
-- be expected from nearer buckets. Any reach that falls with similarity would be correct. A good one
-- only saves work.
WITH buckets AS (
    SELECT near.{{ me }}, near.bucket, max(near.similarity) AS highest, CAST(sum(mass.rating_count) AS DOUBLE) AS votes
    FROM {{ similar }} AS near
    INNER JOIN {{ mass }} AS mass ON near.neighbor_id = mass.{{ me }}
    GROUP BY near.{{ me }}, near.bucket
),

nearer AS (
    SELECT *, sum(votes) OVER (PARTITION BY {{ me }} ORDER BY bucket DESC) - votes AS nearer_votes
    FROM buckets
)

SELECT
    {{ me }}, bucket, highest,
    CAST(greatest({{ low_tier }}, least({{ top_tier }}, floor(
        2 * log2({{ k }} * totals.votes / greatest(nearer.nearer_votes, 1e-9))
    ))) AS TINYINT) AS reach
FROM nearer
CROSS JOIN (SELECT CAST(sum(rating_count) AS DOUBLE) AS votes FROM {{ mass }} AS mass) AS totals
