-- One row is a rating, with its distance from the baseline (by default, the {{ side }}'s mean).
{{ declare(key=['user_id', 'item_id'], columns=['rating', 'centered'], per_rating=true) }}
{% from 'neighborhood/baselines/' ~ baseline ~ '.sql' import level, spread, joins with context %}
{% if baseline == 'bias' %}
SELECT
    user_id, item_id, rating,
    -- A rating that lies on the baseline must not keep the residue of the sums.
    CASE WHEN abs(rating - {{ level }}) > 1e-12 * overall.largest THEN rating - {{ level }} ELSE 0e0 END AS centered
{% elif spread %}
SELECT user_id, item_id, rating, (rating - {{ level }}) / {{ spread }} AS centered
{% else %}
SELECT user_id, item_id, rating, rating - {{ level }} AS centered
{% endif %}
FROM {{ own('current_ratings') }} AS rated
{{ joins }}
