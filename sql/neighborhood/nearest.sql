-- One row is a user and one of the k users most similar to them overall, with the weight of their vote.
{{ declare(key=['user_id', 'neighbor_id'], columns=['similarity', 'weight'], neighbors='user_id') }}
SELECT user_id, neighbor_id, similarity, pow(similarity, {{ amplify }}) AS weight
FROM (
    SELECT *, {{ nearest_first('user_id', text_users) }} AS rank
    FROM {{ own('similarities') }} AS compared
    WHERE similarity > {{ min_similarity }}
) AS ranked
WHERE rank <= {{ k }}
