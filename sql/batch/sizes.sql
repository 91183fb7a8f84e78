-- The one row holds the sizes from which batches are cut.
SELECT
    (SELECT count(*) FROM {{ ref('user_codes') }}) AS users,
    (SELECT count(*) FROM {{ ref('item_codes') }}) AS items,
    (SELECT coalesce(sum(rating_count), 0) FROM {{ ref('item_popularity') }}) AS ratings,
    (SELECT coalesce(max(tier), 0) FROM {{ ref('item_codes') }}) AS top_tier
