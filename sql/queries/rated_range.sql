-- The one row has the ends of the rating scale.
SELECT
    lowest,
    highest
FROM {{ ref('rating_scale') }}
