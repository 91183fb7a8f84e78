-- Every option is stated and every column is text, because DuckDB's sniffer misreads in silence.
SELECT *
FROM read_csv(
    {{ path }},
    auto_detect = false,
    header = false,
    skip = {{ skip }},
    delim = {{ delimiter }},
    quote = {{ quote }},
    escape = {{ escape }},
    comment = '',
    columns = { {% for index in range(width) %}'c{{ index }}': 'VARCHAR', {% endfor %} },
    null_padding = true,
    parallel = {{ parallel }},
    compression = 'none',
    hive_partitioning = false,
    max_line_size = {{ line_limit }},
    -- Small buffers let a file of a few megabytes use every core.
    buffer_size = {{ 2 * line_limit }},
    store_rejects = true,
    rejects_limit = {{ rejects_limit }}
)
