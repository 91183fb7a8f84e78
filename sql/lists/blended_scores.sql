-- One row is an unrated item, scored by its place in the personal list and in the popular one.
-- A place is worth 1 at the top of a list, and 0 at the bottom.
{{ declare(key=['user_id', 'item_id'], columns=['score'] + ['source'] * marked) }}
{% set worth %}(1 - (rank - 1) / greatest(count(*) OVER (PARTITION BY user_id) - 1, 1)){% endset %}
SELECT
    user_id, item_id,
    {% if marked %}
    max(source) AS source,
    {% endif %}
    {{ blend_weight }} * coalesce(max(personal), 0) + (1 - {{ blend_weight }}) * max(popular) AS score
FROM (
    SELECT user_id, item_id, {{ worth }} AS personal, NULL AS popular{% if marked %}, source{% endif %}

    FROM {{ own('personal_ranks') }} AS personal_list
    UNION ALL
    SELECT user_id, item_id, NULL AS personal, {{ worth }} AS popular{% if marked %}, NULL AS source{% endif %}

    FROM {{ own('popular_ranks') }} AS popular_list
) AS places
GROUP BY item_id, user_id
HAVING max(popular) IS NOT NULL
