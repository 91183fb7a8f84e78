-- One row is a block: a run of subjects whose costs add up to about the same, however uneven they are.
WITH costs AS (
    SELECT position, greatest(cost, {{ rows / most }}) AS cost FROM {{ subjects }} AS subjects
),

total AS (
    -- Even a small job is shared among the workers, unless planning would then outweigh it.
    SELECT
        sum(cost) * 1.000001e0 / greatest(
            ceil(sum(cost) / {{ rows * workers }}) * least({{ workers }}, ceil(8 * sum(cost) / {{ rows }})), 1
        ) AS share
    FROM costs
)

SELECT min(position) AS first_position, max(position) AS last_position
FROM (
    SELECT position, floor((sum(cost) OVER (ORDER BY position) - cost) / share) AS block
    FROM costs
    CROSS JOIN total
) AS numbered
GROUP BY block
ORDER BY block
