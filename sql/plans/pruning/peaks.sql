-- One row is a {{ other }}, with the number and the extremes of its votes.
{% set own_tier %}{% if tiered %}max(tier){% else %}{{ tier('count(*)') }}{% endif %}{% endset %}
SELECT
    {{ other }},
    CAST(greatest({{ low_tier }}, least({{ top_tier }}, {{ own_tier }})) AS TINYINT) AS tier,
    CAST(count(*) AS INTEGER) AS voters,
    min(centered) AS lowest,
    max(centered) AS highest,
    sum(greatest(centered, 0)) AS gains
FROM {{ votes }} AS votes
GROUP BY {{ other }}
