-- The rows whose {{ key }} is wanted.
SELECT source.*
FROM {{ ref('source') }} AS source
SEMI JOIN {{ ref('wanted') }} AS wanted ON source.{{ key }} = wanted.{{ wanted_key }}
