-- One row is a model, with the quality of its top n. Means run over the users who have a relevant
-- item, and an empty list counts as 0.
WITH users AS (
    SELECT
        shown_user,
        any_value(user_id) AS user_id,
        count(*) AS relevant
    FROM {{ relevant }}
    GROUP BY shown_user
),

hits AS (
    SELECT
        lists.variant,
        relevant.shown_user,
        count(*) AS hits,
        sum(1 / log2(lists.rank + 1)) AS gain,
        min(lists.rank) AS first_rank
    FROM {{ lists }} AS lists
    INNER JOIN {{ relevant }} AS relevant
        ON lists.user_id = relevant.user_id AND lists.item_id = relevant.item_id
    GROUP BY lists.variant, relevant.shown_user
),

per_user AS (
    SELECT
        variants.variant,
        coalesce(hits.gain, 0)
        / list_sum([1 / log2(rank + 1) FOR rank IN range(1, least(users.relevant, {{ n }}) + 1)]) AS ndcg,
        coalesce(hits.hits, 0) / {{ n }} AS precision,
        coalesce(hits.hits, 0) / users.relevant AS recall,
        coalesce(1 / hits.first_rank, 0) AS mrr
    FROM users
    CROSS JOIN range({{ variants }}) AS variants (variant)
    LEFT JOIN hits ON variants.variant = hits.variant AND users.shown_user = hits.shown_user
)

SELECT
    per_user.variant,
    avg(per_user.ndcg) AS ndcg,
    avg(per_user.precision) AS precision,
    avg(per_user.recall) AS recall,
    avg(per_user.mrr) AS mrr,
    (SELECT count(DISTINCT lists.item_id) FROM {{ lists }} AS lists WHERE lists.variant = per_user.variant)
    / (SELECT count(*) FROM {{ ref('item_popularity') }}) AS catalog_coverage
FROM per_user
GROUP BY per_user.variant
