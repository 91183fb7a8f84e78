-- One row is a {{ me }} and a neighbor that is similar enough, in a bucket of nearly equal ones.
SELECT
    {{ me }}, neighbor_id, similarity,
    {% if can_cut %}CAST(floor({{ buckets }} * ln(similarity)) AS INTEGER){% else %}0{% endif %} AS bucket
FROM {{ similarities }} AS compared
WHERE similarity > {{ min_similarity }}
