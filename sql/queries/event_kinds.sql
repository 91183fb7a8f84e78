-- One row is a kind of event.
SELECT DISTINCT lower(event) AS kind
FROM {{ ref('all_events') }} AS events
WHERE event IS NOT NULL
ORDER BY kind
