-- The rows that reach the n-th highest {{ measure }} of their {{ id }}. Finding that value takes a small
-- heap, where sorting all rows would cost ten times as much.
WITH contenders AS {{ unfiltered(rows) }}
SELECT contenders.*
FROM contenders
INNER JOIN (
    SELECT {{ id }}, {{ least_of_highest(measure, n) }} AS bar FROM contenders GROUP BY {{ id }}
) AS bars ON contenders.{{ id }} = bars.{{ id }}
WHERE contenders.{{ measure }} >= {{ below('bars.bar', unit) }}
