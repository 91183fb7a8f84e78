-- One row is two {{ side }}s, with the correlation of the ratings that they share.
{% from 'neighborhood/similarities/shared.sql' import pair, shared_ratings with context %}
SELECT
    {{ pair }},
    covar_pop(mine.rating, theirs.rating)
    / nullif(sqrt(var_pop(mine.rating) * var_pop(theirs.rating)), 0) AS similarity
{{ shared_ratings }}
-- Ratings that do not vary correlate with nothing.
HAVING min(mine.rating) < max(mine.rating) AND min(theirs.rating) < max(theirs.rating)
