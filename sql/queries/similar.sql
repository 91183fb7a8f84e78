-- One row is one of the n users (or, swapped, items) most similar to one asked about.
-- A basket is asked about as one: its members' positive similarities add up.
WITH totals AS (
    {% if basket %}
    SELECT
        0 AS user_id,
        neighbor_id,
        round(sum(similarity), 12) AS similarity
    FROM {{ ref('user_similarities') }}
    WHERE
        similarity > greatest({{ min_similarity }}, 0)
        AND neighbor_id NOT IN (SELECT users.user_id FROM {{ ref('users') }} AS users)
    GROUP BY neighbor_id
    {% else %}
    SELECT *
    FROM {{ ref('user_similarities') }}
    WHERE similarity > {{ min_similarity }}
    {% endif %}
),

nearest AS (
    SELECT
        *,
        {{ nearest_first('user_id', text_users) }} AS rank
    FROM totals
    QUALIFY rank <= {{ n }}
)

SELECT
    {% if basket %}NULL{% else %}nearest.user_id{% endif %} AS {{ id_column }},
    nearest.rank,
    nearest.neighbor_id,
    {% if kind == 'item' %}
    (SELECT title FROM {{ ref('items') }} WHERE item_id = nearest.neighbor_id) AS title,
    {% endif %}
    nearest.similarity
FROM nearest
ORDER BY {{ id_order('nearest.user_id', text_users and not basket) }}, nearest.rank
