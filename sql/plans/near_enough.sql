-- One row is two items that are similar enough to be neighbors.
SELECT * FROM {{ unfiltered(rows) }} AS compared
WHERE similarity > {{ min_similarity }}{% if once %} AND neighbor_id < item_id{% endif %}
