-- One row is an item and one of the askers' items that is similar enough to be its neighbor.
SELECT * FROM {{ rows }} AS compared WHERE similarity > {{ min_similarity }}
