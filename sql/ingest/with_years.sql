-- One row is a row of the input, with its year after its title, as in: Heat (1995).
SELECT * REPLACE (
    trim(regexp_replace(CAST(c{{ title }} AS STRING), '\(\d{4}\)\s*$', ''))
    || coalesce(' (' || TRY_CAST(c{{ year }} AS INTEGER) || ')', regexp_extract(c{{ title }}, ' ?\(\d{4}\)\s*$'))
        AS c{{ title }}
)
FROM {{ source }} AS source
