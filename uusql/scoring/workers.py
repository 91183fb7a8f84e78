"""Runs batches side by side, each in a session of its own."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from itertools import pairwise

import duckdb

from uusql.engines.session import Session
from uusql.store.database import Database

ROWS_PER_BATCH = 2_000_000
MOST_SIMILARITIES = 2**20
_BYTES_PER_ROW = 300  # with the copies that sorting and joining make


@dataclass(frozen=True)
class Span:
    """Positions from `first` to `last`, both included."""

    first: int
    last: int

    def __len__(self) -> int:
        return self.last - self.first + 1

    def split(self, most: int) -> list["Span"]:
        """Into spans of about equal size."""
        count = -(-len(self) // max(1, most))
        edges = (
            [self.first + len(self) * part // count for part in range(count + 1)] if count else []
        )
        return [Span(start, end - 1) for start, end in pairwise(edges)]

    def of(self, table: str) -> str:
        return f"SELECT * FROM {table} WHERE position BETWEEN {self.first} AND {self.last}"


class Workers:
    """A batch is too small for DuckDB to spread over the cores, so batches are spread instead."""

    def __init__(self, database: Database, session: Session) -> None:
        self.database = database
        self.session = session
        instance = database.instance
        # Half of the memory is left to the staged ratings.
        rows = instance.memory // 2 // _BYTES_PER_ROW
        self.count = max(1, min(instance.threads, rows // (ROWS_PER_BATCH // 4)))
        self.rows = min(ROWS_PER_BATCH, rows // self.count)
        """How many intermediate rows one batch may hold."""
        self._views: dict[str, str] = {}
        self._busy: set[Session] = set()
        self._stopping = False

    def share(self, name: str, query: str) -> str:
        """Make a table that every batch reads under this name. Returns its name for inserts."""
        table = self.session.scratch(name, query)
        if name in self._views:
            self.session.rows(f"DROP TABLE {self._views[name]}")
        self._views[name] = table
        self.session.rows(_view(name, table))
        return table

    def run(
        self,
        spans: Sequence[Span],
        work: Callable[[Session, Span], None],
        done: Callable[[Span], None],
    ) -> None:
        if len(spans) <= 1:
            for span in spans:
                self._run(work, span)
                done(span)
            return
        from concurrent.futures import ThreadPoolExecutor

        instance = self.database.instance
        all_busy = self.count == instance.threads and len(spans) >= 2 * self.count
        with (
            instance.one_thread_each() if all_busy else nullcontext(),
            ThreadPoolExecutor(self.count) as pool,
        ):
            try:
                for span in pool.map(lambda span: self._run(work, span), spans):
                    done(span)
            except BaseException:
                self._stopping = True
                for session in list(self._busy):
                    with suppress(duckdb.Error):  # it has just finished
                        session.cursor.interrupt()
                raise

    def _run(self, work: Callable[[Session, Span], None], span: Span) -> Span:
        if self._stopping:
            return span
        with self.database.session() as session:
            self._busy.add(session)
            try:
                # Lets sums over a batch's dense codes use an array in place of a hash table.
                setup = ["SET SESSION perfect_ht_threshold = 22"]
                session.rows(";".join(setup + [_view(*view) for view in self._views.items()]))
                work(session, span)
            finally:
                self._busy.discard(session)
        return span


def _view(name: str, table: str) -> str:
    return f"CREATE OR REPLACE TEMP VIEW {name} AS SELECT * FROM {table}"
