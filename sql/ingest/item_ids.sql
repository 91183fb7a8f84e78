-- The one row counts the items file's empty ids, with where the first is, and its distinct ones.
-- It also tells of the last id that is labelled as a total.
{% import 'ingest/cells.sql' as cells %}
{% set is_total = cells.names_total('c' ~ id, totals) %}
SELECT
    count(*) FILTER (c{{ id }} IS NULL) AS empty_ids,
    min(position) FILTER (c{{ id }} IS NULL) AS first_empty,
    count(DISTINCT c{{ id }}) AS distinct_ids,
    max(position) FILTER ({{ is_total }}) AS total_position,
    arg_max(c{{ id }}, position) FILTER ({{ is_total }}) AS total_label,
    max(position) AS last_position
FROM item_texts
