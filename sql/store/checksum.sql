-- The one row is a checksum of which pairs some rows hold. Both of its parts add up over rows.
SELECT concat(count(*), ':', coalesce(sum(hash(user_id, item_id)), 0)) AS checksum
FROM {{ rows }} AS summed
