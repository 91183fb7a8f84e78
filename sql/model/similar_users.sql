-- One row is a user and someone similar enough to be their neighbor.
SELECT
    user_id,
    neighbor_id,
    similarity
FROM {{ ref('user_similarities') }}
WHERE similarity > {{ min_similarity }}
{% if neighborhood == 'overall' %}
QUALIFY {{ nearest_first('user_id', text_users) }} <= {{ k }}
{% endif %}
