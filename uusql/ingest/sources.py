"""Opens files, data frames and Python rows as tables."""

import math
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import Any, Self

from uusql.core.errors import InputError, UsageError, UusqlError
from uusql.engines.session import Session, translated
from uusql.graph.quoting import Sql, exact_path, identifier, literal
from uusql.graph.render import render
from uusql.ingest import workbooks
from uusql.ingest.delimited import delimited_table
from uusql.ingest.files import File, locate, matches, temporary
from uusql.ingest.layout import SAMPLE_LINES, Expected
from uusql.ingest.lines import as_pairs
from uusql.ingest.options import ReadOptions
from uusql.ingest.partitions import Partitions
from uusql.ingest.table import Table
from uusql.ingest.text import readable
from uusql.store.database import Database

Source = Any
"""A path, "-" for standard input, a pandas, Polars or Arrow table, or rows of Python values."""


@dataclass(frozen=True)
class Query:
    """A SELECT of the user's own, as a source."""

    text: str


class Reader:
    """Its tables can be read, through its session, until it closes."""

    def __init__(self, database: Database, session: Session) -> None:
        self.database = database
        self.session = session
        self._stack = ExitStack()

    def __enter__(self) -> Self:
        self._work = Path(tempfile.mkdtemp(dir=self.database.instance.folder))
        self._stack.callback(shutil.rmtree, self._work, ignore_errors=True)
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def locate(self, source: Source) -> tuple[Source, File | None]:
        """The source itself, and the items file if it is a data set that has one."""
        if not isinstance(source, str | PathLike):
            return source, None
        try:
            return locate(str(source), self._work)
        except OSError as error:
            raise InputError("cannot_read", label=source, cause=error.strerror) from error

    def locate_all(self, source: Source) -> tuple[list[Source], File | None]:
        """The same for a pattern, or a list of paths. The last items file among them counts."""
        named = source if isinstance(source, list | tuple) and source else [source]
        if not all(isinstance(each, str | PathLike) for each in named):
            return [] if source is None else [source], None
        found = [self.locate(path) for each in named for path in matches(str(each))]
        items = [items for _, items in found if items]
        return [table for table, _ in found], items[-1] if items else None

    def table(self, source: Source, options: ReadOptions, **expect: Any) -> Table:
        """`expect` is as in Expected."""
        source, _ = self.locate(source)
        if isinstance(source, File):
            expected = Expected(
                tuple(options.columns().values()), wide=bool(options.wide), **expect
            )
            return self._file(source, options, expected)
        if isinstance(source, Partitions):
            return self._typed(source.label, source.relation(self.session))
        if isinstance(source, Query):
            return self._query(source.text)
        if hasattr(source, "__arrow_c_stream__") or hasattr(source, "columns"):
            return self._frame(source)
        return self._rows(source)

    def _file(self, file: File, options: ReadOptions, expected: Expected) -> Table:
        kind = file.kind()
        if kind == "duckdb":
            return self._database_table(file, options.table)
        if options.table and kind != "workbook":
            raise UsageError("table_of_plain_file", label=file.label)
        if kind == "parquet":
            scan = render("ingest/parquet", paths=[exact_path(file.path)], added={})
            return self._typed(file.label, f"({scan})")
        if kind == "workbook":
            file = self._sheet(file, options.table, expected)
            options = replace(options, encoding="utf-8")
        file, survey = readable(file, options.encoding, self._work)
        with file.path.open("rb") as stream:
            is_json = re.match(rb'\s*(\[\s*)?\{\s*"', stream.read(1000))
        if is_json:
            return self._json(file)
        if not options.layout:
            return delimited_table(self.session, file, survey, expected, options.skip_bad_rows)
        file, lines, notes = as_pairs(file, options, self._work)
        table = self._file(file, ReadOptions(encoding="utf-8"), expected)
        return replace(
            table, layout=options.layout, place=lambda row: f"line {lines[row - 1]}", notes=notes
        )

    def _typed(self, label: str, relation: str) -> Table:
        try:
            described = self.session.rows(f"DESCRIBE SELECT * FROM {relation}")
            aliases = ", ".join(f"c{index}" for index in range(len(described)))
            renamed = Sql(f"(SELECT * FROM {relation} AS source ({aliases}))")
            sample = self.session.rows(
                f"SELECT coalesce(CAST(COLUMNS(*) AS STRING), '') FROM {renamed} "
                f"LIMIT {SAMPLE_LINES}"
            )
        except UusqlError as error:
            raise InputError("cannot_read", label=label, cause=error.note) from error
        header, types = [row[0] for row in described], [row[1] for row in described]
        return Table(label, renamed, header, types, list(map(list, sample)))

    def _query(self, text: str) -> Table:
        if self.session.statement_kinds(text) != ["SELECT"]:
            raise UsageError("not_one_select")
        try:
            return self._typed("the query", self._copied(text))
        except UusqlError as error:
            raise InputError("cannot_read", label="the query", cause=error.note) from error

    def _copied(self, query: str) -> str:
        """For rows that may differ, or be gone, at a second reading."""
        name = f"copied_{uuid.uuid4().hex}"
        self.session.temporary(name, query)
        return name

    def _json(self, file: File) -> Table:
        path = f"{literal(exact_path(file.path))}, hive_partitioning = false, compression = 'none'"
        keys = self._typed(
            file.label,
            f"(SELECT DISTINCT ON (key) key FROM (SELECT unnest(json_keys(json)) AS key FROM "
            f"read_json_objects({path}, format = 'auto')) ORDER BY key)",
        ).values(0)
        # As text, so that no value is retyped by a guess from the first rows.
        columns = ", ".join(f"{literal(key)}: 'VARCHAR'" for key in keys)
        return self._typed(
            file.label, f"read_json({path}, format = 'auto', columns = {{{columns}}})"
        )

    def _sheet(self, file: File, name: str | None, expected: Expected) -> File:
        """A sheet as CSV, where titles above the header and blank rows are dealt with."""
        path = temporary(self._work)
        sheet = workbooks.sheet(file, name, expected.sheet)
        view = self._registered(sheet)
        self.session.rows(
            f"COPY {view} TO {literal(path)} (FORMAT csv, HEADER false, DELIMITER '\t')"
        )
        workbooks.restore_xls_errors(file, sheet, path)
        return File(path, file.label)

    def _database_table(self, file: File, name: str | None) -> Table:
        catalog = "uusql"
        own = self.database.path
        if not (own and own.exists() and own.samefile(file.path)):
            catalog = f"source_{uuid.uuid4().hex}"
            self.database.instance.attach(file.path, catalog, write=False)
            self._stack.callback(self.database.instance.detach, catalog)
        tables = self.session.rows(
            "SELECT table_schema, table_name FROM information_schema.tables "
            f"WHERE table_catalog = {literal(catalog)} ORDER BY ALL"
        )
        for schema, table in tables:
            spellings = (f"{schema}.{table}".lower(), table.lower() if schema == "main" else "")
            if (name or "ratings").lower() in spellings:
                relation = f"{catalog}.{identifier(schema)}.{identifier(table)}"
                if catalog == "uusql":  # loading may replace the tables that it is read from
                    relation = self._copied(f"SELECT * FROM {relation}")
                return self._typed(f"{file.label} ({table})", relation)
        names = [table for _, table in tables]
        raise InputError("no_such_table", label=file.label, name=name or "ratings", names=names)

    def _frame(self, frame: Any) -> Table:
        if any(getattr(getattr(frame, "index", None), "names", ())):
            frame = frame.reset_index()  # pandas keeps labels apart from the columns
        view = self._registered(frame)
        if not hasattr(frame, "shape"):  # a stream can be read only once
            view = self._copied(f"SELECT * FROM {view}")
        table = self._typed("the data frame", view)
        if table.header == [str(index) for index in range(len(table.types))]:
            table.header = None
        return table

    def _registered(self, data: Any) -> str:
        name = f"frame_{uuid.uuid4().hex}"
        with translated():
            self.session.cursor.register(name, data)
        return name

    def _rows(self, rows: Source) -> Table:
        if not isinstance(rows, Iterable) or isinstance(rows, Mapping | bytes):
            raise UsageError("not_a_source", kind=type(rows).__name__)
        remaining = iter(rows)
        first = next(remaining, None)
        if first is None:
            raise InputError("no_rows_given", label="the list")
        header = list(first) if isinstance(first, Mapping) else None
        width = len(_cells(first, header))
        name = f"rows_{uuid.uuid4().hex}"
        columns = ", ".join(f"c{index} VARCHAR" for index in range(width))
        self.session.rows(f"CREATE TEMP TABLE {name} ({columns})")
        appender = self.session.cursor.appender(name)
        for number, row in enumerate(chain([first], remaining), 1):
            cells = _cells(row, header)
            if len(cells) != width:
                raise InputError("uneven_rows", number=number, count=len(cells), width=width)
            appender.append_row(*cells)
        appender.flush()
        table = self._typed("the rows given", name)
        table.header = header and list(map(str, header))
        return table


def _cells(row: Any, header: list[Any] | None) -> list[str | None]:
    if header:
        row = [row.get(name) for name in header]
    elif isinstance(row, str) or not isinstance(row, Iterable):
        row = [row]
    return [None if v is None or (isinstance(v, float) and math.isnan(v)) else str(v) for v in row]
