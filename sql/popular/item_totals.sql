-- One row is an item, with the summed weight of its events.
{{ declare(key=['item_id'], columns=['total']) }}
SELECT item_id, sum(weight) AS total
FROM {{ ref('weighted_events') }} AS events
GROUP BY item_id
