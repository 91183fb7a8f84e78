-- One row is a user and an item, with the model's score or, failing that, the bias baseline.
SELECT
    base.user_id,
    base.item_id,
    coalesce(scored.neighbors, 0) AS neighbors,
    coalesce(scored.baseline, base.baseline) AS baseline,
    coalesce(scored.score, base.score) AS score,
    CASE WHEN scored.score IS NULL THEN 'bias' ELSE {{ model }} END AS source
FROM {{ ref('bias_scores') }} AS base
LEFT JOIN (SELECT * FROM {{ ref('model_scores') }} WHERE score IS NOT NULL) AS scored
    ON base.user_id = scored.user_id AND base.item_id = scored.item_id
