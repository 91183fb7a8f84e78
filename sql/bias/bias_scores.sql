-- One row is a user and an item, scored by the bias baseline alone.
{{ declare(key=['user_id', 'item_id'], columns=['score', 'neighbors', 'baseline']) }}
{% from 'neighborhood/baselines/bias.sql' import level, joins with context %}
SELECT user_id, item_id, {{ level }} AS score, 0 AS neighbors, {{ level }} AS baseline
FROM {{ own('user_item_pairs') }} AS pairs
{{ joins }}
