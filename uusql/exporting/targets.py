"""Where an export goes. Each target checks what it can at the start, and appears whole or not."""

import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from uusql.core import paths, spreadsheets
from uusql.core.errors import UsageError, UusqlError
from uusql.engines.session import Session
from uusql.graph.quoting import identifier, literal
from uusql.store import catalog
from uusql.store.database import Database

XLSX_ROWS = 2**20 - 1
_XLSX_DIGITS = 10**15


class Target(ABC):
    label: str
    beside: Path | None
    """Next to which the unfinished rows are kept."""

    @abstractmethod
    def check(self, session: Session, most_rows: int, ids: str) -> None:
        """Refuse an export that could not be written. `ids` is a query for the ids in it."""

    @abstractmethod
    def write(self, session: Session, rows: str) -> list[str]:
        """Write the rows of a query, and return notes."""


def check_free(path: Path, force: bool) -> None:
    if path.is_dir():
        raise UusqlError(f"{path} is a folder; name a file")
    if not path.absolute().parent.is_dir():
        raise UusqlError(f"cannot write {path}: the folder {path.parent} does not exist")
    if path.exists() and not force:
        raise UusqlError(f"{path} exists; add --force to replace it")


@contextmanager
def whole_file(path: Path, force: bool) -> Iterator[Path]:
    """Yields a hidden file to write, which then takes the place of `path` in one step."""
    real = paths.real(path)
    hidden = real.with_name(f".{real.name}.uusql-writing")
    try:
        hidden.unlink(missing_ok=True)
        yield hidden
        with hidden.open("r+b") as written:
            os.fsync(written.fileno())
        check_free(path, force)
        if real.exists():
            hidden.chmod(real.stat().st_mode)
        hidden.replace(real)
    except OSError as error:
        raise UusqlError(f"cannot write {path}: {error.strerror or error}") from error
    finally:
        hidden.unlink(missing_ok=True)


class FileTarget(Target):
    _FORMATS = (".parquet", ".csv", ".jsonl", ".xlsx")

    def __init__(self, database: Database, path: Path, force: bool) -> None:
        self.path, self.force, self.suffix = path, force, path.suffix.lower()
        self.label, self.beside = str(path), paths.real(path)
        if database.path and path.exists() and path.samefile(database.path):
            raise UusqlError(f"{path} is the database itself; name another file, or use --table")
        if self.suffix not in self._FORMATS:
            raise UsageError(
                f"cannot tell the format of {path}; end it in {', '.join(self._FORMATS)}"
            )
        check_free(path, force)

    def check(self, session: Session, most_rows: int, ids: str) -> None:
        if self.suffix == ".xlsx" and most_rows > XLSX_ROWS:
            raise UusqlError(
                f"this export has up to {most_rows:,} rows, and a sheet holds {XLSX_ROWS:,}; "
                "lower -n, or export to .parquet or .csv"
            )
        if self.suffix == ".csv":
            pattern = literal(spreadsheets.ID_FORMULA)
            formula = session.value(
                f"SELECT id FROM ({ids}) WHERE regexp_matches(id, {pattern}, 's')"
            )
            if formula:
                raise spreadsheets.formula_id(formula, "export to .parquet or .xlsx instead")

    def write(self, session: Session, rows: str) -> list[str]:
        notes = []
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
                            raise UusqlError(f"{str(value)[:40]!r}... is too long for a cell")
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from error


class TableTarget(Target):
    def __init__(self, database: Database, name: str, force: bool) -> None:
        database.require_write()
        self.name, self.force, self.label = name, force, f"table {name}"
        self.beside = database.path and database.path.with_name(f"{database.path.name}.table")
        if name.lower() in catalog.TABLES + catalog.VIEWS or re.match("uusql_", name, re.I):
            raise UusqlError(f"{name} is one of uusql's own tables or views; choose another name")
        if not name.strip() or not name.isprintable():
            raise UsageError(f"--table needs a name, not {name!r}")

    def check(self, session: Session, most_rows: int, ids: str) -> None:
        kind = session.value(
            "SELECT table_type FROM information_schema.tables WHERE table_catalog = 'uusql' "
            f"AND table_schema = 'main' AND lower(table_name) = lower({literal(self.name)})"
        )
        if kind == "VIEW":
            raise UusqlError(f"{self.name} is a view; choose another name, or drop it first")
        if kind and not self.force:
            raise UusqlError(f"the table {self.name} exists; add --force to replace it")

    def write(self, session: Session, rows: str) -> list[str]:
        create = "CREATE OR REPLACE" if self.force else "CREATE"
        session.rows(f"{create} TABLE uusql.main.{identifier(self.name)} AS {rows}")
        return []
