-- The one row has the sizes from which plans are chosen.
{{ declare(key=[]) }}
{% macro sizes(counts) -%}
SELECT
    count(*) AS subjects,
    CAST(sum(rating_count) AS BIGINT) AS ratings,
    CAST(sum(pow(rating_count, 2)) AS BIGINT) AS meetings,
    max(rating_count) AS most
FROM {{ counts }} AS counts
{%- endmacro %}
SELECT
    users.subjects AS users, items.subjects AS items, users.ratings,
    items.meetings AS user_meetings, users.meetings AS item_meetings,
    items.most AS most_raters, users.most AS most_rated,
    items.subjects + (SELECT count(*) FROM {{ ref('item_titles') }} AS titles) AS named_items
FROM ({{ sizes(ref('user_means')) }}) AS users
CROSS JOIN ({{ sizes(ref('item_popularity')) }}) AS items
