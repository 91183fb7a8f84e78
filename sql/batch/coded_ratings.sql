-- One row is a centered rating under codes. An item's rows are adjacent, which makes joins quick.
SELECT
    users.code AS {{ user_column }},
    items.code AS {{ item_column }},
    source.rating,
    source.centered,
    items.tier
FROM {{ ref('source') }} AS source
INNER JOIN {{ ref('user_codes') }} AS users ON source.{{ user_column }} = users.id
INNER JOIN {{ ref('item_codes') }} AS items ON source.{{ item_column }} = items.id
ORDER BY {% if by_tier %}items.tier, {% endif %}items.code
