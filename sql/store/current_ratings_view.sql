-- One row is the rating that counts for a user and an item.
{% set stored %}({{ include('store/stored_rows', facts=facts) }}){% endset %}
{% if facts.has_ratings %}
WITH changed AS (
    -- Commands leave one row a pair and note the checksum. While it holds, nothing is superseded.
    SELECT count(*) = 0 AS by_sql
    FROM uusql_meta
    WHERE name = 'checksum' AND value = ({{ include('store/checksum', rows='ratings' | safe) }})
),

untidy AS (
    SELECT stored.*
    FROM {{ stored }} AS stored
    CROSS JOIN (SELECT 1 FROM changed WHERE by_sql) AS gate
)

SELECT tidy.*
FROM ({{ include('store/tidy_ratings') }}) AS tidy
CROSS JOIN (SELECT 1 FROM changed WHERE NOT by_sql) AS gate
UNION ALL
SELECT * FROM ({{ include('store/current_ratings', facts=facts, events='untidy' | safe) }}) AS latest
{% else %}
{{ include('store/current_ratings', facts=facts, events=stored) }}
{% endif %}
