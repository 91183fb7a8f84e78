-- One row is an item in a user's list: best score first, and ties to the lower id.
SELECT
    listed.*,
    row_number() OVER (
        PARTITION BY listed.user_id
        ORDER BY
            {% if fallback_last %}
            listed.source = 'bias',
            {% endif %}
            {{ best_first('listed.score', 'listed.item_id', text_items) }}
    ) AS rank
FROM {{ ref('listed') }} AS listed
