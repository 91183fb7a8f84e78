-- One row is the rating that counts for a pair. A tidy table has no superseded rows to drop.
SELECT
    user_id,
    item_id,
    rating,
    rated_at
{% if tidy %}
FROM uusql.main.ratings
{% else %}
{% set events %}(SELECT *, rowid AS position FROM uusql.main.ratings){% endset %}
FROM ({{ include('store/latest_events', events=events) }}) AS latest
{% endif %}
WHERE rating IS NOT NULL
