-- One row is a user (or item) asked about that has no ratings.
SELECT asked.shown_user
FROM {{ ref('users') }} AS asked
{% if kind == 'user' %}
ANTI JOIN {{ ref('user_means') }} AS rated ON asked.user_id = rated.user_id
{% else %}
ANTI JOIN {{ ref('item_popularity') }} AS rated ON asked.user_id = rated.item_id
{% endif %}
ORDER BY asked.position
