-- One row is a user and an item, with an estimate of their offset and a ceiling on it, from plain sums
-- over all their candidates. For a pair with at most k, both are the offset itself.
{% from 'plans/pruning/surplus.sql' import of_all_votes, surplus_ceiling with context %}
SELECT
    user_id, item_id, found,
    {{ of_all_votes }} AS estimate,
    CASE WHEN found > {{ k }} THEN {{ surplus_ceiling }} ELSE {{ of_all_votes }} END AS ceiling
FROM (
    SELECT
        near.{{ me }},
        votes.{{ other }},
        {% if implicit %}
        sum((similarity * centered) * (similarity * centered)) AS squares,
        {% else %}
        sum(similarity) AS weight,
        sum(similarity * centered * centered) AS squares,
        {% endif %}
        CAST(count(*) AS INTEGER) AS found,
        sum(similarity * centered) AS total
    FROM {{ votes }} AS votes
    INNER JOIN {{ spread(reaches, me) }} AS near ON votes.{{ me }} = near.neighbor_id
    GROUP BY votes.{{ other }}, near.{{ me }}
) AS sums
WHERE found >= {{ min_neighbors }}
