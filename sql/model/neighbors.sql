-- One row is one of the k most similar users who have rated an item.
SELECT
    candidates.*,
    {% if amplify == 1 %}
    candidates.similarity AS weight,
    {% else %}
    pow(candidates.similarity, {{ amplify }}) AS weight,
    {% endif %}
    {{ nearest_first('user_id, item_id', text_users) }} AS neighbor_rank
FROM {{ ref('candidates') }} AS candidates
QUALIFY neighbor_rank <= {{ k }}
