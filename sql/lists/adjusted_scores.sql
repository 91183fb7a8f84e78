-- One row is a user and an item, with the model's score raised for a repeat, and lifted by the trend.
{{ declare(key=['user_id', 'item_id'], columns=['score', 'neighbors', 'baseline']) }}
{% set lift %}{% if trend %} * coalesce(trends.trend, 1){% endif %}{% endset %}
SELECT user_id, item_id, score{{ lift }} AS score, neighbors, baseline{{ lift }} AS baseline
{% if bonus %}
FROM (
    SELECT user_id, item_id, sum(score) AS score, max(neighbors) AS neighbors, sum(baseline) AS baseline
    FROM (
        SELECT user_id, item_id, score, neighbors, baseline FROM {{ own('scores') }} AS scored
        UNION ALL
        SELECT user_id, item_id, {{ bonus }} * habit AS score, 0 AS neighbors, {{ bonus }} * habit AS baseline
        FROM {{ own('pair_strengths') }} AS strengths
    ) AS parts
    GROUP BY item_id, user_id
) AS scores
{% else %}
FROM {{ own('scores') }} AS scores
{% endif %}
{% if trend %}
LEFT JOIN {{ ref('item_trends') }} AS trends USING (item_id)
{% endif %}
