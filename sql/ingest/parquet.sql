-- One row is a row of some Parquet files, with any columns that `added` gives a value for each file.
SELECT
    *
    {% for name, values in added.items() %}
    , list_extract({{ values }}, CAST(file_index AS BIGINT) + 1) AS {{ name }}
    {% endfor %}
FROM read_parquet(
    {{ paths }},
    hive_partitioning = false,
    -- Else every file would be cast to the first one's types.
    union_by_name = true,
    -- Else DuckDB settles comparisons by a file's statistics, which leave NaN out.
    can_have_nan = true
)
