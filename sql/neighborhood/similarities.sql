-- One row is two different {{ side }}s, with their similarity, rounded so that noise cannot decide a tie.
{{ declare(key=[me, 'neighbor_id'], columns=['similarity'], neighbors=me) }}
{% set shrunk %}similarity{% if shrinkage %} * shared / (shared + {{ shrinkage }}){% endif %}{% endset %}
{# These measures have no fixed scale, so they are rounded to significant digits. #}
{% set unscaled = similarity == 'msd' or item_discount or asymmetry %}
{% set rounded %}{% if unscaled %}{{ significant(shrunk, 14) }}{% else %}{{ to_digits(shrunk, 12) }}{% endif %}{% endset %}
SELECT {{ me }}, neighbor_id, {{ rounded }} AS similarity
FROM {{ own('comparisons') }} AS compared
WHERE {{ me }} <> neighbor_id{% if min_overlap > 1 %} AND shared >= {{ min_overlap }}{% endif %}
