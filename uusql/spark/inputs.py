"""Brings events, items and weights to Spark, checked by the code that `load` uses.

Parquet on the cluster, and a data frame, are read by Spark. Anything else is read by `load` itself
on the driver, since Spark's reader of text drops and misreads rows in silence.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from uusql.core.errors import InputError, UsageError
from uusql.core.facts import Facts
from uusql.core.progress import Progress
from uusql.core.wording import Note
from uusql.engines.instance import Instance
from uusql.graph.quoting import Sql, identifier, literal
from uusql.graph.render import render
from uusql.ingest.items import read_items
from uusql.ingest.layout import SAMPLE_LINES
from uusql.ingest.options import ReadOptions
from uusql.ingest.ratings import checked
from uusql.ingest.sources import Reader, Source
from uusql.ingest.table import Table
from uusql.models.settings import Settings
from uusql.spark.engine import PARQUET, SparkFrame
from uusql.spark.files import as_pattern, visible
from uusql.spark.session import changed
from uusql.spark.work import Work
from uusql.store.database import Database
from uusql.tasks.dataset import Dataset
from uusql.tasks.live import Live
from uusql.tasks.load import Load, first_settings
from uusql.tasks.load_summary import LoadSummary

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

# Of several rows for a pair the last counts: the last file's, and in that the last.
_FILE_POSITION = "struct(_metadata.file_path AS file, _metadata.row_index AS row)"
# Spark's quicker reader refuses some of the pages that DuckDB writes.
_ANY_PARQUET = {"spark.sql.parquet.enableVectorizedReader": "false"}
# Spark has no such types, or reads them as bytes.
_AS_TEXT = r"UUID|INTERVAL|JSON|TIME|TIME_NS|TIME WITH TIME ZONE|BIT"


@dataclass
class Data:
    facts: Facts
    events: "DataFrame"
    """Of a log all events, and of ratings those that count."""
    items: "DataFrame"
    stored_settings: dict[str, Any]
    takes_back: bool
    weights: "tuple[str, DataFrame] | None" = None
    notes: list[str] = field(default_factory=list)


@dataclass
class Inputs:
    work: Work
    live: Live
    """The database to copy, or an empty one in which to load files."""
    reader: Reader
    progress: Progress
    paths: list[str] = field(default_factory=list)
    """Of all that was read."""
    _originals: dict[str, str] = field(default_factory=dict)

    def of_database(self, local: Dataset, settings: Settings | None) -> Data:
        """With `settings`, the stored weights come too if they fit those."""
        with changed(self.work.spark, _ANY_PARQUET):
            return self._copied(self._of_database(local, settings))

    def read(self, ratings: Any, items: Any, reading: dict[str, Any]) -> Data:
        with changed(self.work.spark, _ANY_PARQUET):
            return self._copied(self._read(ratings, items, reading))

    def _copied(self, data: Data) -> Data:
        """In tables of the job's own, which cannot change under it, with one type of item id."""
        is_text = data.facts.text_items or dict(data.items.dtypes)["item_id"] == "string"

        def copy(rows: "DataFrame") -> "DataFrame":
            rows = rows.withColumn("item_id", rows["item_id"].cast("string" if is_text else "long"))
            rows.write.options(**PARQUET).parquet(folder := self.work.new_folder("given"))
            return self.work.read([folder], rows.schema)

        data.facts = replace(data.facts, text_items=is_text)
        data.events, data.items = copy(data.events), copy(data.items)
        data.weights = data.weights and (data.weights[0], copy(data.weights[1]))
        return data

    def _of_database(self, local: Dataset, settings: Settings | None = None) -> Data:
        self.progress("Copying the events", 0, 0)
        events = local.tables["current_ratings" if local.facts.has_ratings else "all_events"]
        rows, items = (self._uploaded(each.text) for each in (events, local.tables["items"]))
        stored = self.live.database.meta.stored_settings
        data = Data(local.facts, rows, items, stored, local.takes_back)
        if settings and local.weights and local.has_weights_for(settings):
            data.weights = local.weights[0], self._uploaded(local.weights[1].text)
        return data

    def _read(self, ratings: Any, items: Any, reading: dict[str, Any]) -> Data:
        implicit = reading.get("implicit")
        options = ReadOptions(**{name: reading[name] for name in reading if name != "implicit"})
        ratings, items = self._found(ratings), self._found(items, for_spark=False)
        if _is_frame(ratings):
            data, summary = self._of_frame(ratings, options, implicit)
            if items is not None and not _is_frame(items):
                data.items = self._uploaded(f"({read_items(self.reader, items, options).query})")
        else:
            database, titles = self.live.database, None if _is_frame(items) else items
            load = Load(database, ratings, titles, options, False, False, implicit, self.progress)
            with self._naming_originals():
                summary = load.run()
            with self.live.reading() as local:
                data = self._of_database(local)
        if _is_frame(items):
            if not {"item_id", "title"} <= set(items.columns):
                raise UsageError("items_lack_columns", found=items.columns)
            self.paths += map(unquote, items.inputFiles())
            data.items = items.dropDuplicates(["item_id"])
        data.notes += [Note("read_as_events")] * summary.implicit
        data.notes += [Note("skipped_rows", count=summary.skipped)] * bool(summary.skipped)
        data.notes += summary.notes
        return data

    def _found(self, source: Source, *, for_spark: bool = True) -> Source:
        """A path as something that `load` can open or, for Parquet on the cluster, as a frame."""
        if not isinstance(source, str | PathLike):
            named = source if isinstance(source, list | tuple) else ()
            self.paths += [str(Path(e).absolute()) for e in named if isinstance(e, str | PathLike)]
            return source
        files, name = self.work.files, str(source)
        self.paths.append(path := files.qualified(name))
        if files.is_local(name):
            return source
        if (listing := files.listing(path)) is None:
            raise InputError("no_such_file", path=name)
        names = sorted(visible(listing))
        is_table = all(re.search(r"(^|/)(part|data)[-_.]|=|^\d|^$", each) for each in names)
        is_parquet = all((each or name).lower().endswith(".parquet") for each in names)
        if names and for_spark and is_table and is_parquet and _spark_can_open(path):
            return self.work.spark.read.option("mergeSchema", "true").parquet(as_pattern(path))
        copy = self.live.database.instance.folder / str(len(self.paths)) / Path(path).name
        self._originals[str(copy)] = name
        for each in names:
            (copy / each).parent.mkdir(parents=True, exist_ok=True)
            files.download(f"{path}/{each}".rstrip("/"), copy / each)
        return [copy / each for each in names] if for_spark and is_table and names else copy

    @contextmanager
    def _naming_originals(self) -> Iterator[None]:
        """An error names the file on the cluster, and not its copy."""
        try:
            yield
        except InputError as error:
            fields = dict(error.fields)
            for copy, name in self._originals.items():
                fields |= {k: v.replace(copy, name) for k, v in fields.items() if type(v) is str}
            raise InputError(error.code, **fields) from error

    def _of_frame(
        self, frame: "DataFrame", options: ReadOptions, implicit: bool | None
    ) -> tuple[Data, LoadSummary]:
        if options.wide or options.table:
            raise UsageError("frame_is_long")
        self.progress("Checking the rows", 0, 0)
        self.paths += map(unquote, frame.inputFiles())
        spark, run = self.work.spark, SparkFrame(self.work).rows
        events = checked(self._table(frame), options, run, "spark", implicit)
        summary = LoadSummary(implicit=events.is_log)
        summary.tell_of_inputs([events])
        # The order of a log's rows decides only what is taken back.
        takes_back = not events.is_log or bool(events.profile.unratings)
        rows = events.query(numbered=takes_back)
        if not events.is_log:
            given = Sql(f"({rows})")
            rows = render("store/current_ratings", "spark", facts=events.facts, events=given)
        titles = Sql("SELECT 0L AS item_id, '' AS title LIMIT 0")
        if "title" in events.chosen:
            values = {"columns": events.facts.event_columns}
            described = events.query(numbered=False, titled=True)
            titles = render("store/log_titles", "spark", events=described, **values)
        stored = first_settings(dated=bool(events.profile.dated)) if events.is_log else {}
        data = Data(events.facts, spark.sql(rows), spark.sql(titles), stored, takes_back)
        return data, summary

    def _table(self, frame: "DataFrame") -> Table:
        from pyspark.errors import AnalysisException

        cells = frame.toDF(*(f"c{index}" for index in range(len(frame.columns))))
        quoted = (literal(identifier(name), "spark") for name in frame.columns)
        renamed = [f"{name} AS {new}" for name, new in zip(quoted, cells.columns, strict=True)]
        try:
            placed = frame.selectExpr(*renamed, f"{_FILE_POSITION} AS place")
            placed.columns  # noqa: B018 (Spark Connect finds an error only when asked)
        except AnalysisException:  # it is not a plain scan of Parquet
            placed = cells.selectExpr("*", "monotonically_increasing_id() AS place")
        texts = cells.selectExpr(*(f"coalesce(CAST({c} AS STRING), '')" for c in cells.columns))
        sample = [list(row) for row in texts.take(SAMPLE_LINES)]
        types = [kind for _, kind in frame.dtypes]
        view = self.work.view(placed)
        return Table("the data", view, frame.columns, types, sample, _place, position=Sql("place"))

    def _uploaded(self, rows: str) -> "DataFrame":
        session, columns = self.reader.session, []
        for name, kind, *_ in session.rows(f"DESCRIBE FROM {rows}"):
            kind = "VARCHAR" if re.fullmatch(_AS_TEXT, kind) else kind.removesuffix("_NS")
            columns.append(f"CAST({identifier(name)} AS {kind}) AS {identifier(name)}")
        file = self.live.database.instance.folder / "upload.parquet"
        try:
            session.rows(f"COPY (SELECT {', '.join(columns)} FROM {rows}) TO {literal(file)}")
            self.work.files.upload(file, folder := self.work.new_folder("given"))
        finally:
            file.unlink(missing_ok=True)
        return self.work.read([folder])


@contextmanager
def empty_database() -> Iterator[Live]:
    instance = Instance()
    try:
        yield Live(Database(instance, None, write=True))
    finally:
        instance.close()


def _is_frame(source: object) -> bool:
    return type(source).__module__.startswith("pyspark.sql")


def _spark_can_open(path: str) -> bool:
    return not re.search(r"^[._]|:", Path(path).name)


def _place(position: Any) -> str:
    if isinstance(position, int):
        return "a row"
    return f"row {position.row + 1:,} of {unquote(Path(position.file).name)}"
