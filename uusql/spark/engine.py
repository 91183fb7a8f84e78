"""Runs plans on Spark. Every table is Parquet, which outlives an executor and has a known size."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from uusql.core.result import Result
from uusql.engines.engine import Frame, Job, Pile
from uusql.engines.shelf import Make, Shelf
from uusql.graph.quoting import Sql
from uusql.graph.traits import Traits
from uusql.plans.stages import Stage
from uusql.spark.session import spark_errors
from uusql.spark.work import Work

if TYPE_CHECKING:
    from pyspark.sql.types import StructType

# Enough to keep a core busy for about a minute, beside which planning a block costs little.
_ROWS_PER_CORE = 10**8
# A small table can feed a large join, so it must be possible to split it among tasks.
# Without dictionaries its size tells Spark whether it would fit in memory.
PARQUET = {"parquet.block.size": str(2**20), "parquet.enable.dictionary": "false"}
# A table has no order here, and Spark would run a query twice to sort it.
_ORDER = re.compile(r"\nORDER BY [^\n]*\Z")


class SparkFrame:
    def __init__(self, work: Work) -> None:
        self.work = work
        self.tables: list[SparkPile] = []

    def rows(self, sql: str) -> list[tuple[Any, ...]]:
        with spark_errors():
            return list(map(tuple, self.work.spark.sql(sql).collect()))

    def result(self, sql: str) -> Result:
        with spark_errors():
            rows = self.work.spark.sql(sql)
            return Result(rows.columns, list(map(tuple, rows.collect())))

    def local(self, name: str, sql: str) -> Sql:
        self.tables.append(pile := SparkPile(self.work, name))
        pile.add(self, sql)
        assert pile.table
        return pile.table

    def expect(self, *, dense: bool) -> None:
        """Spark has one way to sum."""


class SparkPile:
    """With `lasting`, each addition is marked as whole, and a later run starts with it."""

    def __init__(self, work: Work, group: str, *, lasting: bool = False) -> None:
        self._work, self.group, self._lasting = work, group, lasting
        self.folders = work.whole_folders(group) if lasting else []
        self._additions = 0
        self._schema: StructType | None = None
        self._view: Sql | None = None

    @property
    def table(self) -> Sql | None:
        if self.folders and not self._view:
            self._view = self._work.table(self.folders, self._schema)
        return self._view

    def add(self, frame: SparkFrame, sql: str) -> None:
        if self._lasting or not self.folders:
            self.folders.append(self._work.new_folder(self.group))
        self._additions += 1
        with spark_errors(), self._work.sized_for(sql):
            rows = self._work.spark.sql(_ORDER.sub("", sql))
            rows.write.options(**PARQUET).parquet(f"{self.folders[-1]}/{self._additions}")
        self._schema, self._view = rows.schema, None
        if self._lasting:
            self._work.mark(self.folders[-1])

    def drop(self, frame: SparkFrame) -> None:
        for folder in self.folders:
            self._work.delete(folder)


class SparkShelf(Shelf):
    """Keeps tables for a later run too. A stage's key covers the checksums of what it reads."""

    def __init__(self, work: Work) -> None:
        self._work = work
        self._piles: dict[str, Pile] = {}

    def borrow(self, stage: Stage, revisions: Mapping[str, int], frame: Frame, make: Make) -> Pile:
        if stage.key not in self._piles:
            pile: Any = SparkPile(self._work, f"{stage.relation.name}_{stage.key}", lasting=True)
            del pile.folders[1:]
            if not pile.folders:
                pile = make(None)
                self._work.mark(pile.folders[0])
            self._piles[stage.key] = pile
        return self._piles[stage.key]

    def give_back(self, stage: Stage) -> None:
        """Its tables go with the job's folder."""


class Spark:
    dialect = "spark"
    lists_ids = False
    workers = 1

    def __init__(
        self, work: Work, cores: int, block_subjects: int | None, *, takes_codes: bool
    ) -> None:
        self._work, self._block_subjects = work, block_subjects
        self.traits = Traits(takes_codes=takes_codes, stores_freely=True)
        self.most_rows = _ROWS_PER_CORE * cores

    def rows_in_block(self, statements: int, scans: float) -> int:
        return self.most_rows

    def most_in_block(self, wished: int) -> int:
        return self._block_subjects or self.most_rows

    @contextmanager
    def frame(self) -> Iterator[SparkFrame]:
        frame = SparkFrame(self._work)
        yield frame
        for pile in frame.tables:
            pile.drop(frame)

    def pile(self, name: str) -> SparkPile:
        return SparkPile(self._work, name)

    def each(
        self, jobs: Sequence[Job], work: Callable[[Frame, Job], None], done: Callable[[Job], None]
    ) -> None:
        """One block at a time, which Spark spreads over the cluster."""
        for job in jobs:
            with self.frame() as frame:
                work(frame, job)
            done(job)
