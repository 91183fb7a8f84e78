-- One row is two different users who share an item, with their similarity.
SELECT
    user_id,
    neighbor_id,
    -- Rounding keeps the order in which a sum was added up from deciding a tie.
    round(
        similarity{% if shrinkage %} * shared / (shared + {{ shrinkage }}){% endif %}, 12
    ) AS similarity
FROM {{ ref('raw_similarities') }}
WHERE
    user_id <> neighbor_id
    {% if min_overlap > 1 %}
    AND shared >= {{ min_overlap }}
    {% endif %}
