-- One row is an item a, with G(a,a), its ridge, and its number of neighbors. An item that few
-- people have cannot tell many weights apart, so it gets fewer.
{{ declare(key=['item_id'], columns=['own_weight', 'discount', 'ridge', 'places']) }}
SELECT
    item_id,
    sum(user_weight) AS own_weight,
    pow(sum(user_weight), -{{ neighbor_discount }}) AS discount,
    {{ ridge }} + {{ ridge_share }} * sum(user_weight) AS ridge,
    CAST(least({{ k }}, ceil({{ neighbor_growth }} * sqrt(count(*)))) AS INTEGER) AS places
FROM {{ ref('fitted_histories') }} AS histories
GROUP BY item_id
