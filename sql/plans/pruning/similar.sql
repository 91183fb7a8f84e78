-- One row is a {{ me }} and a neighbor that is similar enough, in a bucket of nearly equal ones.
SELECT {{ me }}, neighbor_id, similarity, CAST(floor({{ buckets }} * ln(similarity)) AS INTEGER) AS bucket
FROM {{ unfiltered(similarities) }} AS compared
WHERE similarity > {{ min_similarity }}
