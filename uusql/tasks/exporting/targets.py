"""The files and tables that DuckDB exports to."""

import json
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from uusql.core import paths, spreadsheets
from uusql.core.errors import UsageError, UusqlError
from uusql.core.result import Result
from uusql.core.whole_files import check_free, whole_file
from uusql.engines.duck import DuckFrame, DuckPile
from uusql.engines.instance import remove
from uusql.engines.session import Session
from uusql.graph.quoting import Sql, identifier, literal
from uusql.store import catalog
from uusql.store.database import Database
from uusql.store.formulas import RELEASED_VIEWS
from uusql.store.meta import Meta
from uusql.tasks.exporting.export import Target

XLSX_ROWS = 2**20 - 1
_XLSX_DIGITS = 10**15


class _LocalTarget(Target):
    """Its unfinished rows are kept in a hidden DuckDB file."""

    database: Database
    beside: Path | None

    @contextmanager
    def unfinished(self, frame: DuckFrame, fingerprint: str) -> Iterator[DuckPile]:
        name, instance = f"work_{uuid.uuid4().hex}", self.database.instance
        beside = self.beside or instance.folder / name
        with instance.work_file(beside, name, keep=self.beside is not None) as work:
            table = f"lists_{fingerprint}"
            listing = f"SELECT table_name FROM duckdb_tables() WHERE database_name = '{name}'"
            found = [each for (each,) in frame.rows(listing)]
            for other in set(found) - {table}:
                frame.rows(f"DROP TABLE {name}.{identifier(other)}")
            yield DuckPile(Sql(f"{name}.{table}"), exists=table in found)
        remove(work)


class FileTarget(_LocalTarget):
    _FORMATS = (".parquet", ".csv", ".jsonl", ".xlsx")

    def __init__(self, database: Database, path: Path, force: bool) -> None:
        self.path, self.force, self.suffix = path, force, path.suffix.lower()
        self.database = database
        self.label, self.beside = str(path), paths.real(path)
        if database.path and path.exists() and path.samefile(database.path):
            raise UusqlError("is_the_database", path=path)
        if self.suffix not in self._FORMATS:
            raise UsageError("unknown_format", path=path, formats=self._FORMATS)
        check_free(path, force)

    def check(self, frame: DuckFrame, most_rows: int, ids: Sql) -> None:
        if self.suffix == ".xlsx" and most_rows > XLSX_ROWS:
            raise UusqlError("too_long_for_a_sheet", rows=most_rows, most=XLSX_ROWS)
        if self.suffix == ".csv":
            pattern = literal(spreadsheets.ID_FORMULA)
            formula = frame.session.value(
                f"SELECT id FROM ({ids}) WHERE regexp_matches(id, {pattern}, 's')"
            )
            if formula:
                raise UusqlError("formula_id_in_export", value=formula)

    def write(self, frame: DuckFrame, rows: str, fallback: Result | None) -> list[str]:
        session = frame.session
        notes: list[str] = []
        if self.suffix == ".csv" and "title" in [c[0] for c in session.rows(f"DESCRIBE {rows}")]:
            runs = f"regexp_matches(title, {literal(spreadsheets.TEXT_FORMULA)})"
            if count := session.value(f"SELECT count(*) FROM ({rows}) WHERE {runs}"):
                notes.append(spreadsheets.neutralized_note(count))
                safe = f"if({runs}, {literal(spreadsheets.NEUTRALIZER)} || title, title)"
                rows = f"SELECT * REPLACE ({safe} AS title) FROM ({rows})"
        with whole_file(self.path, self.force) as hidden:
            if self.suffix == ".xlsx":
                _write_xlsx(session, rows, hidden)
            else:
                kind = "json" if self.suffix == ".jsonl" else self.suffix[1:]
                session.rows(f"COPY ({rows}) TO {literal(hidden)} (FORMAT {kind})")
        return notes


def _write_xlsx(session: Session, rows: str, path: Path) -> None:
    import xlsxwriter

    result = session.result(rows)
    with path.open("wb") as file:
        try:
            with xlsxwriter.Workbook(file, {"constant_memory": True, "use_zip64": True}) as book:
                sheet = book.add_worksheet()
                sheet.freeze_panes(1, 0)
                for number, row in enumerate([tuple(result.columns), *result.rows]):
                    for index, value in enumerate(row):
                        # A sheet's numbers keep 15 digits, so a longer id goes in as text.
                        if isinstance(value, float) or (
                            isinstance(value, int) and abs(value) < _XLSX_DIGITS
                        ):
                            sheet.write_number(number, index, value)
                        elif value is not None and sheet.write_string(number, index, str(value)):
                            raise UusqlError("too_long_for_a_cell", start=str(value)[:40])
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error


class TableTarget(_LocalTarget):
    keeps_fallback = True

    def __init__(self, database: Database, name: str, force: bool) -> None:
        self.database, self.name, self.force, self.label = database, name, force, f"table {name}"
        self.beside = database.path and database.path.with_name(f"{database.path.name}.table")
        meta = database.meta
        own = (*catalog.TABLES, *RELEASED_VIEWS, *meta.views, (meta.weights or {}).get("table"))
        if name.lower() in own or re.match("uusql_", name, re.I):
            raise UusqlError("own_name", name=name)
        if not name.strip() or not name.isprintable():
            raise UsageError("no_table_name", name=name)

    def check(self, frame: DuckFrame, most_rows: int, ids: Sql) -> None:
        kind = frame.session.value(
            "SELECT table_type FROM information_schema.tables WHERE table_catalog = 'uusql' "
            f"AND table_schema = 'main' AND lower(table_name) = lower({literal(self.name)})"
        )
        if kind == "VIEW":
            raise UusqlError("is_a_view", name=self.name)
        if kind and not self.force:
            raise UusqlError("exists", what=f"the table {self.name}")

    def write(self, frame: DuckFrame, rows: str, fallback: Result | None) -> list[str]:
        table = f"uusql.main.{identifier(self.name)}"
        comment = f"Exported by uusql at {datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC."
        if fallback:
            comment += f" Fallback: {json.dumps([row[1:] for row in fallback.rows])}"

        def change(session: Session, meta: Meta | None) -> Meta:
            session.rows(f"CREATE {'OR REPLACE ' * self.force}TABLE {table} AS {rows}")
            session.rows(f"COMMENT ON TABLE {table} IS {literal(comment)}")
            return meta or self.database.meta

        self.database.change(change, ("other",))
        return []
