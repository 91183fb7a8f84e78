-- One row is a pair asked about, with its prediction, or nulls where there is no score.
SELECT
    asked.shown_user AS user_id, asked.shown_item AS item_id, titles.title,
    scored.prediction, scored.score, scored.neighbors
    {%- if fallback != 'none' %}, scored.source{% endif %}
    {%- if with_position %}, asked.position{% endif %}

    {% if with_reason %}
    , CASE
        WHEN scored.score IS NOT NULL THEN NULL
        WHEN popularity.item_id IS NULL AND titles.item_id IS NULL THEN 'unknown item'
        WHEN popularity.item_id IS NULL THEN 'nobody has rated this item'
        WHEN means.user_id IS NULL THEN 'unknown user'
        ELSE {% if gaps %}gaps.reason{% else %}'the model gives this pair no score'{% endif %}

    END AS reason
    {% endif %}
FROM {{ asked }} AS asked
LEFT JOIN {{ own('predictions') }} AS scored
    ON asked.user_id = scored.user_id AND asked.item_id = scored.item_id
LEFT JOIN {{ ref('item_titles') }} AS titles ON asked.item_id = titles.item_id
{% if with_reason %}
LEFT JOIN {{ ref('item_popularity') }} AS popularity ON asked.item_id = popularity.item_id
LEFT JOIN {{ own('user_means') }} AS means ON asked.user_id = means.user_id
{% if gaps %}
LEFT JOIN {{ own(gaps) }} AS gaps ON asked.user_id = gaps.user_id AND asked.item_id = gaps.item_id
{% endif %}
{% endif %}
ORDER BY asked.position{% if not with_position %}, {{ id_order('CAST(asked.shown_item AS STRING)', true) }}{% endif %}
