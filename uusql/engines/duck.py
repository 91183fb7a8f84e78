"""Runs plans on DuckDB."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from typing import Any

import duckdb

from uusql.core.result import Result
from uusql.engines.engine import Frame, Job
from uusql.engines.instance import Instance
from uusql.engines.session import Session, scratch_name
from uusql.graph.quoting import Sql
from uusql.graph.traits import Traits

BLOCK_ROWS = 2_000_000
_STATEMENTS_OF_A_FULL_BLOCK = 6
_BYTES_PER_ROW = 300  # with the copies that sorting and joining make
# Sums over keys of up to this many bits use an array, which is cleared whether or not it fills.
_ARRAY_BITS = {False: 12, True: 22}


class DuckFrame:
    def __init__(self, session: Session) -> None:
        self.session = session
        self._is_dense = False

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        return self.session.rows(sql)

    def result(self, sql: str) -> Result:
        return self.session.result(sql)

    def local(self, name: str, sql: str) -> Sql:
        self.session.temporary(name, sql)
        return Sql(name)

    def expect(self, *, dense: bool) -> None:
        if dense != self._is_dense:
            self.session.rows(f"SET SESSION perfect_ht_threshold = {_ARRAY_BITS[dense]}")
            self._is_dense = dense


class DuckPile:
    def __init__(self, name: Sql, *, exists: bool = False) -> None:
        self._name = name
        self.table = name if exists else None
        self._making = threading.Lock()

    def add(self, frame: DuckFrame, sql: str) -> None:
        with self._making:
            if self.table is None:
                frame.rows(f"CREATE TABLE {self._name} AS {sql}")
                self.table = self._name
                return
        frame.rows(f"INSERT INTO {self._name} {sql}")

    def drop(self, frame: DuckFrame) -> None:
        with suppress(duckdb.Error):  # a database that has failed has nothing left to drop
            frame.session.cursor.execute(f"DROP TABLE IF EXISTS {self._name}")


class Duck:
    dialect = "duckdb"
    traits = Traits(takes_codes=True, has_heaps=True)
    lists_ids = True

    def __init__(self, instance: Instance, session: Callable[[], Session]) -> None:
        self._instance, self._session = instance, session
        # Half of the memory is left to the tables that are kept.
        rows = instance.memory // 2 // _BYTES_PER_ROW
        self.workers = max(1, min(instance.threads, rows // (BLOCK_ROWS // 4)))
        self.most_rows = rows // self.workers

    def rows_in_block(self, statements: int, scans: float) -> int:
        """Small blocks stay in the processor's cache, but each must repay its planning and its
        scans. Growing with the tables, they keep the cost in step with the data."""
        planning = BLOCK_ROWS * min(1, statements / _STATEMENTS_OF_A_FULL_BLOCK)
        return int(min(self.most_rows, max(planning, scans)))

    def most_in_block(self, wished: int) -> int:
        return wished

    @contextmanager
    def frame(self) -> Iterator[DuckFrame]:
        with self._session() as session:
            yield DuckFrame(session)

    def pile(self, name: str) -> DuckPile:
        return DuckPile(scratch_name(f"uusql_{name}"))

    def each(
        self, jobs: Sequence[Job], work: Callable[[Frame, Job], None], done: Callable[[Job], None]
    ) -> None:
        """A block is too small for DuckDB to spread over the cores, so blocks are spread."""
        busy: set[DuckFrame] = set()
        stopping = threading.Event()

        def run(job: Job) -> Job:
            if not stopping.is_set():
                with self.frame() as frame:
                    busy.add(frame)
                    try:
                        work(frame, job)
                    finally:
                        busy.discard(frame)
            return job

        if len(jobs) == 1:
            done(run(jobs[0]))
            return
        from concurrent.futures import ThreadPoolExecutor

        all_busy = self.workers == self._instance.threads and len(jobs) >= 2 * self.workers
        with (
            self._instance.one_thread_each() if all_busy else nullcontext(),
            ThreadPoolExecutor(self.workers) as pool,
        ):
            try:
                for job in pool.map(run, jobs):
                    done(job)
            except BaseException:
                stopping.set()
                for frame in list(busy):
                    with suppress(duckdb.Error):  # it has just finished
                        frame.session.cursor.interrupt()
                raise
