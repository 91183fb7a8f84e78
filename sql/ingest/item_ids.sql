-- The one row counts the items file's empty ids, with where the first is, and its distinct ones.
-- It also tells of the last id that is labelled as a total, or is the only word among numbers
-- and closes the file without a title.
{% import 'ingest/cells.sql' as cells %}
WITH ids AS (
    SELECT
        position,
        c{{ id }} AS id,
        position = max(position) OVER () AS is_last,
        {{ cells.id_form('id') }} = 2 AS is_text,
        {{ cells.names_total('id', totals) }} AS is_labelled,
        {% if title is not none %}
        (is_last AND position > 2 AND is_text AND c{{ title }} IS NULL AND count_if(is_text) OVER () = 1) OR
        (is_labelled AND c{{ title }} IS NULL) OR
        {% endif %}
        (is_labelled AND (is_last OR {{ anywhere }})) AS is_total
    FROM item_texts
)

SELECT
    count(*) FILTER (id IS NULL) AS empty_ids,
    min(position) FILTER (id IS NULL) AS first_empty,
    count(DISTINCT id) AS distinct_ids,
    max(position) FILTER (is_total) AS total_position,
    arg_max(id, position) FILTER (is_total) AS total_label
FROM ids
