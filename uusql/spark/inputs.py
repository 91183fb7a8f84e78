"""Ratings as Spark sees them, as a table that the checks of uusql.ingest can run on."""

from typing import TYPE_CHECKING, Any

from uusql.core.errors import InputError, UsageError
from uusql.graph.quoting import Sql
from uusql.ingest.columns import choose
from uusql.ingest.events import Events
from uusql.ingest.layout import SAMPLE_LINES, Expected, sniff
from uusql.ingest.options import ReadOptions
from uusql.ingest.ratings import require_rows
from uusql.ingest.table import Table
from uusql.spark.store import Store, as_pattern

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

# Of several rows for a pair the last counts: the last file's, and in that the last.
_FILE_POSITION = (
    "struct(_metadata.file_path AS file, _metadata.file_block_start AS start, "
    "monotonically_increasing_id() AS row) AS place"
)


def read_events(store: Store, source: "DataFrame | str", options: ReadOptions) -> Events:
    if options.wide or options.table:
        raise UsageError("Spark reads ratings one to a row, from Parquet or CSV")
    if not isinstance(source, str):
        table = _typed(store, source, "the data frame", "monotonically_increasing_id() AS place")
    else:
        source = store.qualified(source)
        files = _files(store, source)
        if _is_parquet(store, files[0]):
            frame = store.spark.read.parquet(as_pattern(source))
            table = _typed(store, frame, source, _FILE_POSITION)
        else:
            table = _delimited(store, source, options)
    chosen = choose(table, options, ("user", "item"), ("rating", "time"))

    def run(query: str) -> list[Any]:
        return store.spark.sql(query).collect()

    return require_rows(Events(table, chosen, options, run, "spark"))


def _files(store: Store, source: str) -> list[str]:
    path = store.path(source)
    if not store.files(path).exists(path):
        raise InputError(f"no such file or folder: {source}")
    files = store.spark.read.format("binaryFile").load(as_pattern(source)).inputFiles()
    if not files:
        raise InputError(f"{source} holds no files")
    return sorted(files)


def _is_parquet(store: Store, uri: str) -> bool:
    jvm: Any = store.spark.sparkContext._jvm
    path = store.path(jvm.java.net.URI(uri))
    stream = store.files(path).open(path)
    try:
        return bytes(stream.readNBytes(4)) == b"PAR1"
    finally:
        stream.close()


def _place(position: Any) -> str:
    return f"a row of {position.file.rsplit('/', 1)[-1]}" if hasattr(position, "file") else "a row"


def _typed(store: Store, frame: "DataFrame", label: str, position: str) -> Table:
    store.refuse_as_input(frame.inputFiles())
    quoted = ["`" + name.replace("`", "``") + "`" for name in frame.columns]
    renamed = frame.selectExpr(*(f"{name} AS c{i}" for i, name in enumerate(quoted)), position)
    texts = frame.selectExpr(*(f"coalesce(CAST({name} AS STRING), '')" for name in quoted))
    sample = [list(row) for row in texts.take(SAMPLE_LINES)]
    types = [kind for _, kind in frame.dtypes]
    return Table(
        label, store.view(renamed), frame.columns, types, sample, _place, position=Sql("place")
    )


def _delimited(store: Store, source: str, options: ReadOptions) -> Table:
    spark, pattern = store.spark, as_pattern(source)
    lines = spark.read.text(pattern)
    store.refuse_as_input(lines.inputFiles())
    head = "".join(f"{line}\n" for (line,) in lines.take(SAMPLE_LINES))
    layout = sniff(head, source, Expected(tuple(options.columns().values())))
    if layout.skip > bool(layout.header):
        raise InputError(
            f"{source} has lines above its table, which Spark cannot skip; remove them"
        )
    # One column more than the header has shows the rows that have too many.
    columns = [f"c{index}" for index in range(layout.width + 1)]
    frame = spark.read.csv(
        pattern,
        schema=", ".join(f"{column} STRING" for column in columns),
        sep=layout.delimiter,
        quote=layout.quote,
        escape=layout.escape or None,
        encoding=options.encoding,
    ).selectExpr(*columns, _FILE_POSITION)
    garbled = "contains(concat_ws('', " + ", ".join(columns) + "), '\ufffd')"

    def rejected() -> int:
        count, example, misread = frame.selectExpr(
            f"count({columns[-1]})",
            f"max(if({columns[-1]} IS NULL, NULL, concat_ws(',', {', '.join(columns)})))",
            f"bool_or({garbled})",
        ).collect()[0]
        if misread:
            raise InputError(f"{source} is not UTF-8; name its encoding, or save it as UTF-8")
        if count and not options.skip_bad_rows:
            raise InputError(
                f"{source}: {example!r} has more than the {layout.width} fields of the rows around "
                "it; mend it, or skip such rows with --skip-bad-rows"
            )
        return int(count)

    return Table(
        source,
        store.view(frame.where(f"{columns[-1]} IS NULL")),
        layout.header,
        ["STRING"] * layout.width,
        layout.sample,
        _place,
        rejected,
        delimiter=layout.delimiter,
        position=Sql("place"),
    )
