-- The one row has the ends of the rating scale.
{{ declare(key=[], columns=['lowest', 'highest']) }}
{% if scale %}
SELECT {{ scale[0] }} AS lowest, {{ scale[1] }} AS highest
{% else %}
SELECT min(rating) AS lowest, max(rating) AS highest FROM {{ ref('current_ratings') }}
{% endif %}
