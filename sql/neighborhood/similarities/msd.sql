-- One row is two {{ side }}s, the more similar the smaller their mean squared difference.
{% from 'neighborhood/similarities/shared.sql' import pair, shared_ratings with context %}
SELECT
    {{ pair }},
    1 / (1 + avg((mine.rating - theirs.rating) * (mine.rating - theirs.rating))) AS similarity
{{ shared_ratings }}
