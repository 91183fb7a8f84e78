"""What a plan needs of whatever runs its SQL."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeVar

from uusql.core.result import Result
from uusql.graph.quoting import Sql
from uusql.graph.traits import Traits

Job = TypeVar("Job")


class Frame(Protocol):
    """One thread's place to run statements."""

    def rows(self, sql: str) -> list[tuple[Any, ...]]: ...

    def result(self, sql: str) -> Result: ...

    def local(self, name: str, sql: str) -> Sql:
        """Make a table that only this frame needs, and that ends with it."""

    def expect(self, *, dense: bool) -> None:
        """A hint about the sums of the statements that follow."""


class Pile(Protocol):
    """A table that every frame can read, and add the rows of a query to."""

    @property
    def table(self) -> Sql | None:
        """What stands after FROM for it, or None before the first addition."""

    def add(self, frame: Any, sql: str) -> None: ...

    def drop(self, frame: Any) -> None: ...


class Engine(Protocol):
    dialect: str
    traits: Traits
    workers: int
    most_rows: int
    """That one statement may hold."""
    lists_ids: bool
    """Whether a block is small enough for its ids to be written out, which filters deeper."""

    def rows_in_block(self, statements: int, scans: float) -> int:
        """How many rows a block may hold that takes so many statements, and reads so many rows."""

    def most_in_block(self, wished: int) -> int:
        """How many subjects a block may have, given what the plan found best for small blocks."""

    def frame(self) -> AbstractContextManager[Frame]: ...

    def pile(self, name: str) -> Pile: ...

    def each(
        self, jobs: Sequence[Job], work: Callable[[Frame, Job], None], done: Callable[[Job], None]
    ) -> None:
        """Run each job in a frame of its own. `done` is called in their order."""
