-- One row is a user who has a relevant item, and a measure of their top n: a total, over `weight`.
-- An empty list counts as 0. The last row is for no user, and has the share of the catalog.
WITH users AS (
    SELECT
        shown_user,
        any_value(user_id) AS user_id,
        count(*) AS relevant,
        least(count(*), {{ n }}) AS possible
    FROM {{ relevant }} AS relevant
    GROUP BY shown_user
),

listed AS (
    SELECT
        lists.*,
        catalog.novelty
    FROM {{ lists }} AS lists
    LEFT JOIN {{ catalog }} AS catalog ON lists.item_id = catalog.item_id
    SEMI JOIN users ON lists.user_id = users.user_id
    WHERE lists.rank <= {{ n }}
),

hits AS (
    SELECT
        user_id,
        listed.rank,
        row_number() OVER (PARTITION BY user_id ORDER BY listed.rank) AS so_far
    FROM listed
    SEMI JOIN {{ relevant }} AS relevant USING (user_id, item_id)
),

found AS (
    SELECT
        user_id,
        count(*) AS hits,
        sum(1 / log2(rank + 1)) AS gain,
        sum(so_far / rank) AS precisions,
        min(rank) AS first_rank
    FROM hits
    GROUP BY user_id
),

novelties AS (
    SELECT user_id, sum(novelty) AS total, count(novelty) AS items
    FROM listed
    GROUP BY user_id
),

measures AS (
    SELECT
        users.shown_user,
        unnest(['ndcg', 'precision', 'recall', 'mrr', 'hit_rate', 'map', 'novelty']) AS metric,
        unnest([
            found.gain / list_sum(list_transform(range(users.possible), LAMBDA place: 1 / log2(place + 2))),
            found.hits / {{ n }},
            found.hits / users.relevant,
            1 / found.first_rank,
            sign(found.hits),
            found.precisions / users.possible,
            novelties.total
        ]) AS total,
        unnest([1, 1, 1, 1, 1, 1, coalesce(novelties.items, 0)]) AS weight
    FROM users
    LEFT JOIN found ON users.user_id = found.user_id
    LEFT JOIN novelties ON users.user_id = novelties.user_id
    UNION ALL
    SELECT
        NULL AS shown_user,
        'catalog_coverage' AS metric,
        count(*) FILTER (item_id IN (SELECT listed.item_id FROM listed)) AS total,
        count(*) AS weight
    FROM {{ catalog }} AS catalog
)

SELECT
    {{ entry }} AS entry,
    {{ n }} AS n,
    shown_user,
    metric,
    coalesce(total, 0) AS total,
    weight
FROM measures
