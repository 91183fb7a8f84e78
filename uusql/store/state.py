"""One state of a database: what an answer is computed from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property

from uusql.core.writes import Write
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.store.meta import Meta

PARTS = ("ratings", "items", "other")
_SCHEMA = "uusql.main."


@dataclass(frozen=True)
class State:
    """Its relations are valid in any session of the database, while it is being read."""

    meta: Meta
    revisions: Mapping[str, int]
    """For each of PARTS, a number that rises whenever this process may have changed it."""
    is_tidy: Callable[[], bool]
    """Whether a table of ratings has one row a pair. The first call may take a scan."""
    writes: tuple[Write, ...] = ()
    """The latest, if small ones led to it."""

    @cached_property
    def events(self) -> Sql:
        """Every event, superseded ratings included. A greater `position` is later."""
        facts, has_history = self.meta.facts, self.meta.format > 1
        query = render("store/events", facts=facts, has_history=has_history, schema=_SCHEMA)
        return Sql(f"(\n{query}\n)")

    @cached_property
    def current_ratings(self) -> Sql:
        """The cheapest relation that holds the ratings that count."""
        return current_ratings(self.meta, tidy=self.meta.facts.has_ratings and self.is_tidy())


def current_ratings(meta: Meta, *, tidy: bool) -> Sql:
    if tidy and meta.facts.has_ratings:
        query = render("store/tidy_ratings", schema=_SCHEMA)
    else:
        stored = render("store/stored_rows", facts=meta.facts, schema=_SCHEMA)
        query = render("store/current_ratings", facts=meta.facts, events=Sql(f"({stored})"))
    return Sql(f"(\n{query}\n)")
