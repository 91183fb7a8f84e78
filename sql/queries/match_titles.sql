-- One row is a name asked for, with the items whose titles match it best. Case, accents and
-- punctuation do not count, "Matrix, The" is "The Matrix", and years must not differ.
{% set year = '\\((\\d{4})\\)\\s*$' %}
{% set article = '^(.*), (the|an?|l[aeo]s?|l\'|el|il|der|die|das)\\s*$' %}
{% macro key(text) -%}
regexp_replace(regexp_replace(strip_accents(lower({{ text | safe }})), {{ article }}, '\2\1'), '[^\pL\pN]', '', 'g')
{%- endmacro %}
WITH asked AS (
    SELECT
        name,
        {{ key("regexp_replace(name, '\\(\\d{4}\\)\\s*$', '')") }} AS spelling,
        regexp_extract(name, {{ year }}, 1) AS year
    FROM unnest({{ names }}) AS given (name)
),

-- The whole title is best, then each of those in "Seven (a.k.a. Se7en)", then one less its subtitle.
spellings AS (
    SELECT
        CAST(item_id AS STRING) AS id,
        regexp_extract(title, {{ year }}, 1) AS year,
        regexp_replace(title, {{ year }}, '') AS whole,
        unnest([whole, split_part(whole, ' (', 1), regexp_extract(whole, '\((?:a\.k\.a\. )?([^()]+)\)', 1), split_part(whole, ': ', 1)])
            AS spelling,
        unnest([1, 2, 3, 4]) AS tier
    FROM {{ ref('items') }} AS items
),

matches AS (
    SELECT
        asked.name,
        spellings.id
    FROM asked
    INNER JOIN spellings ON asked.spelling = {{ key('spellings.spelling') }}
    WHERE
        asked.spelling <> ''
        AND (
            (asked.year = spellings.year AND asked.year <> '')
            OR (spellings.tier <= 2 AND '' IN (asked.year, spellings.year))
        )
    QUALIFY rank() OVER (PARTITION BY asked.name ORDER BY spellings.tier) = 1
)

SELECT
    name,
    list(id ORDER BY id) AS ids
FROM matches
GROUP BY name
