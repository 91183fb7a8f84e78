-- One row is a user asked about, with about how many rows it takes to score them.
SELECT
    asked.position,
    asked.shown_user,
    asked.user_id AS stored_id,
    {% if codes %}
    -- With a negative id each, a block's ids are dense whoever is in it.
    CAST(-asked.position AS INTEGER) AS user_id,
    coalesce(codes.code, 0) AS code,
    {% else %}
    asked.user_id,
    {% endif %}
    least(coalesce(known.rating_count, 1) * {{ per_rating }}, {{ most }}) AS cost
FROM {{ asked }} AS asked
LEFT JOIN {{ ref('user_means') }} AS known ON asked.user_id = known.user_id
{% if codes %}
LEFT JOIN {{ codes }} AS codes ON asked.user_id = codes.id
{% endif %}
ORDER BY asked.position
