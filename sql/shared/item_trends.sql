-- One row is an item, with the factor by which the demand for it now lifts its scores: its recent
-- events over those that its total would lead one to expect. Where both are few, that is near 1.
{{ declare(key=['item_id'], columns=['trend']) }}
SELECT item_id, pow((recent + 10) / (events * sum(recent) OVER () / sum(events) OVER () + 10), {{ power }}) AS trend
FROM {{ ref('item_demand') }} AS demand
