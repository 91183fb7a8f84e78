-- The one row is the power of ten in which ratings are counted: 1 for stars, and more for prices.
{{ declare(key=[], columns=['unit']) }}
SELECT
    pow(10, floor(log10(
        coalesce(nullif(greatest(highest - lowest, abs(highest) / 1000, abs(lowest) / 1000), 0), 1)
    ))) AS unit
FROM {{ ref('rating_scale') }} AS scale
