-- One row is a {{ me }} and a neighbor that is similar enough, where nothing is cut.
SELECT {{ me }}, neighbor_id, similarity, 0 AS reach FROM {{ unfiltered(similarities) }} AS compared
WHERE similarity > {{ min_similarity }}
