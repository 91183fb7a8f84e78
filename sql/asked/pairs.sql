-- One row is a pair asked about, once however often it was asked.
SELECT DISTINCT
    user_id,
    item_id
FROM {{ ref('asked_pairs') }}
