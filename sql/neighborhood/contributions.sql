-- One row is a neighbor, with its part of the score's distance from the baseline.
{{ declare(
    key=['user_id', 'item_id', 'neighbor_id'],
    columns=['rank', 'similarity', 'shared', 'rating', 'contribution'],
    neighbors=me
) }}
{% from 'neighborhood/baselines/' ~ baseline ~ '.sql' import spread, joins with context %}
{% from 'neighborhood/weight.sql' import weight with context %}
SELECT
    user_id, item_id, neighbor_id, nearest.rank, nearest.similarity, compared.shared, nearest.rating,
    CASE
        WHEN offsets.score_offset IS NOT NULL
            THEN {{ share }} * {{ spread or 1 }} * {{ weight }} * nearest.centered / offsets.divisor
    END AS contribution
FROM {{ own('neighbors') }} AS nearest
INNER JOIN {{ own('offsets') }} AS offsets USING (user_id, item_id)
LEFT JOIN (SELECT {{ me }}, neighbor_id, shared FROM {{ own('comparisons', me) }}) AS compared
    USING ({{ me }}, neighbor_id)
{% if spread %}
{{ joins }}
{% endif %}
