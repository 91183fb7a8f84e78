-- A pair that plain SQL has deleted loses its past, so that rating it again does not bring it back.
DELETE FROM uusql_history
WHERE NOT EXISTS (
    SELECT 1
    FROM ratings
    WHERE ratings.user_id = uusql_history.user_id AND ratings.item_id = uusql_history.item_id
)
