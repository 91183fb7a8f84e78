-- One row is a model, a fold, a cutoff and a user, with that user's own metrics.
SELECT
    list_extract({{ labels }}, entry + 1) AS model,
    fold,
    n,
    shown_user AS user_id
    {% for name in metrics %}
    , any_value(pow(total / weight, if(metric = 'rmse', 0.5, 1)))
    FILTER (metric = {{ name }} AND weight > 0) AS "{{ name | safe }}"
    {% endfor %}
FROM {{ scores }} AS scores
WHERE shown_user IS NOT NULL
GROUP BY entry, fold, n, shown_user
ORDER BY entry, fold, n, shown_user
