"""One thread's connection to DuckDB, which turns DuckDB's errors into uusql's."""

import itertools
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

import duckdb

from uusql.core.errors import UusqlError
from uusql.core.result import Result
from uusql.engines import forks
from uusql.graph.quoting import Sql

_serial = itertools.count()


def scratch_name(name: str) -> Sql:
    """A new name for a table in memory that every session of a database can read."""
    return Sql(f"memory.main.{name}_{next(_serial)}")


@contextmanager
def translated() -> Iterator[None]:
    try:
        yield
    except duckdb.OutOfMemoryException as error:
        raise UusqlError("out_of_memory") from error
    except duckdb.Error as error:
        if "attached in read-only mode" in str(error):
            raise UusqlError("read_only_query") from error
        # What follows LINE only points into the query.
        text = " ".join(str(error).split("\nLINE ")[0].split())
        raise UusqlError("duckdb", text=text, kind=type(error).__name__) from error


class Session:
    """Temporary tables and scratch tables end with the session."""

    def __init__(self, cursor: duckdb.DuckDBPyConnection) -> None:
        self.cursor = cursor
        self._scratch: list[Sql] = []
        self._process = os.getpid()
        forks.watch(self)

    def disown(self) -> object:
        return self.cursor

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._process != os.getpid():
            return
        with suppress(duckdb.Error):  # a database that has failed has nothing left to drop
            for name in self._scratch:
                self.cursor.execute(f"DROP TABLE IF EXISTS {name}")
        self.cursor.close()

    def rows(self, sql: str, parameters: object = None) -> list[tuple[Any, ...]]:
        forks.require_process(self._process)
        with translated():
            return self.cursor.execute(sql, parameters).fetchall()

    def statement_kinds(self, sql: str) -> list[str]:
        """Such as SELECT or INSERT, for each statement."""
        with translated():
            return [statement.type.name for statement in self.cursor.extract_statements(sql)]

    def value(self, sql: str) -> Any:
        """The first value of the first row: for a change to a table, the number of rows."""
        rows = self.rows(sql)
        return rows[0][0] if rows else None

    def result(self, sql: str, parameters: object = None) -> Result:
        rows = self.rows(sql, parameters)
        return Result([column[0] for column in self.cursor.description or []], rows)

    def temporary(self, name: str, query: str) -> int:
        """Make or replace a table that only this session sees, and count its rows."""
        return int(self.value(f"CREATE OR REPLACE TEMP TABLE {name} AS {query}"))

    def scratch(self, name: str, query: str) -> Sql:
        """Make a table that other threads can read and add to, and return its name."""
        table = scratch_name(name)
        self._scratch.append(table)
        self.rows(f"CREATE TABLE {table} AS {query}")
        return table

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self.rows("BEGIN")
        try:
            yield
        except BaseException:
            self.roll_back()
            raise
        self.rows("COMMIT")

    def roll_back(self) -> bool:
        """Returns whether a transaction was open."""
        try:
            self.cursor.execute("ROLLBACK")
        except duckdb.Error:
            return False
        return True
