-- One row is a user and an item with enough neighbors: the baseline, plus their offset.
{{ declare(key=['user_id', 'item_id'], columns=['score', 'neighbors', 'baseline']) }}
{% from 'neighborhood/baselines/' ~ baseline ~ '.sql' import level, spread, joins with context %}
SELECT
    user_id, item_id, {{ level }} + {% if spread %}{{ spread }} * {% endif %}score_offset AS score,
    neighbors, {{ level }} AS baseline
FROM {{ own('offsets') }} AS offsets
{{ joins }}
WHERE score_offset IS NOT NULL
