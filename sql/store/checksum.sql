-- The one row is a checksum of which pairs the ratings table holds.
SELECT concat(count(*), ':', sum(hash(user_id, item_id))) AS checksum
FROM ratings
