-- The one row says how the input's ratings lie between the lowest and the highest.
SELECT
    count(rating) AS ratings,
    count(CASE WHEN rating = {{ low }} THEN 1 END) AS at_low,
    count(CASE WHEN abs(rating) <= {{ high / 5 }} THEN 1 END) AS small,
    count(CASE WHEN rating <> floor(rating) THEN 1 END) AS fractions,
    min(CASE WHEN rating > {{ low }} THEN rating END) AS second_low,
    max(CASE WHEN rating < {{ high }} THEN rating END) AS second_high
FROM ({{ events }}) AS given
