-- One row is two {{ side }}s, with what they share as a part of what either has.
{% from 'neighborhood/similarities/shared.sql' import pair, shared_ratings with context %}
SELECT counts.{{ me }}, neighbor_id, shared, shared / (mine.rating_count + theirs.rating_count - shared) AS similarity
FROM (
    SELECT {{ pair }}
    {{ shared_ratings | indent }}
) AS counts
INNER JOIN {{ own('norms', me) }} AS mine ON counts.{{ me }} = mine.{{ me }}
INNER JOIN {{ ref('norms') }} AS theirs ON counts.neighbor_id = theirs.{{ me }}
