-- The one row counts the pairs for which two readings of the dates pick different ratings.
SELECT count(*) AS pairs
FROM ({{ include('store/latest_events', events=one_way) }}) AS one_way
INNER JOIN ({{ include('store/latest_events', events=other_way) }}) AS other_way
    ON one_way.user_id = other_way.user_id AND one_way.item_id = other_way.item_id
WHERE one_way.rating IS DISTINCT FROM other_way.rating
