-- One row is a held-out item that a good list would hold. One that may not be repeated is not.
SELECT test.*
FROM {{ test }} AS test
{% if not repeats or repeats_where != 'none' %}
ANTI JOIN (
    SELECT user_id, item_id
    FROM {{ ref('current_ratings') }} AS rated
    {% if repeats %}
    ANTI JOIN {{ ref('repeatable_items') }} AS repeatable USING (item_id)
    {% endif %}
) AS once_only USING (user_id, item_id)
{% endif %}
{% if relevant_from is not none %}
WHERE test.rating >= {{ relevant_from }}
{% endif %}
