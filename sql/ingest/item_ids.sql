-- The one row counts the items file's empty ids, with where the first is, and its distinct ones.
SELECT
    count(*) FILTER (c{{ id }} IS NULL) AS empty_ids,
    min(position) FILTER (c{{ id }} IS NULL) AS first_empty,
    count(DISTINCT c{{ id }}) AS distinct_ids
FROM item_texts
