"""One state of some events on an engine, ready for any settings. Threads may share it."""

import threading
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

from uusql.core.facts import Facts
from uusql.core.ids import as_stored
from uusql.core.progress import Progress, silent
from uusql.core.result import Result
from uusql.core.shape import Shape
from uusql.core.writes import Write, touched
from uusql.engines.engine import Engine
from uusql.engines.run import Run
from uusql.engines.shelf import Shelf
from uusql.graph.quoting import Sql, listed
from uusql.graph.relation import Relation
from uusql.graph.steps import Formula, Graph
from uusql.models.lists import Filters
from uusql.models.settings import Settings
from uusql.models.wiring import fit_signature, model_graph
from uusql.plans.fit import fitted_in_blocks
from uusql.plans.stages import Stage, staged

Made = TypeVar("Made")
_MOST_REMEMBERED = 300
_MOST_PATCHED = 2000


class Memo:
    """Rendering a plan takes as long as running a small one, so graphs and plans are kept."""

    def __init__(self) -> None:
        self._made: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    def get(self, key: Hashable, make: Callable[[], Made]) -> Made:
        made: Made | None = self._made.get(key)
        if made is None:
            made = make()
            with self._lock:
                if len(self._made) >= _MOST_REMEMBERED:
                    del self._made[next(iter(self._made))]
                self._made[key] = made
        return made


@dataclass(frozen=True)
class Dataset:
    engine: Engine
    facts: Facts
    tables: Mapping[str, Relation]
    """`ratings`, `items` and `all_events`, and `current_ratings` where that exists already."""
    formulas: Mapping[str, Formula] = field(default_factory=dict)
    weights: tuple[str, Relation] | None = None
    """Stored weights, after the signature of how they were fitted."""
    revisions: Mapping[str, int] = field(default_factory=dict)
    """For each source that the tables name."""
    shelf: Shelf = field(default_factory=Shelf)
    memo: Memo = field(default_factory=Memo)
    """It holds for any revisions, but only for these facts, tables, formulas and weights."""
    takes_back: bool = True
    """Whether a log may have rows that take events back. Without any, none need be sought."""
    writes: Sequence[Write] = ()
    """The latest, if small ones led to these revisions."""

    def with_formulas(self, formulas: Mapping[str, Formula]) -> "Dataset":
        memo = self.memo.get(("formulas", *formulas.items()), Memo)
        return replace(self, formulas=formulas, memo=memo)

    def has_weights_for(self, settings: Settings) -> bool:
        return bool(self.weights and self.weights[0] == self.signature(settings))

    def signature(self, settings: Settings) -> str:
        def make() -> str:
            return fit_signature(settings, self.unfitted_graph(settings))

        return self.memo.get(("signature", settings), make)

    def unfitted_graph(self, settings: Settings, filters: Filters | None = None) -> Graph:
        def make() -> Graph:
            parts = self.facts, self.tables, self.formulas, filters, self.engine.dialect
            graph = model_graph(settings, *parts, takes_back=self.takes_back)
            return replace(graph, traits=self.engine.traits)

        return self.memo.get(("unfitted", settings, filters), make)

    def graph(self, settings: Settings, filters: Filters | None = None) -> Graph:
        """A fitted step is read from its table or, failing that, fitted when first needed."""
        graph, step = self.unfitted_graph(settings, filters), settings.family.fitted
        if not step:
            return graph

        def make() -> Graph:
            stored = self.weights[1] if self.weights and self.has_weights_for(settings) else None
            return replace(graph, tables={**graph.tables, step: stored or self.fitting(settings)})

        return self.memo.get(("graph", settings, filters), make)

    def fitting(self, settings: Settings) -> Relation:
        return fitted_in_blocks(self.unfitted_graph(settings), settings, self.shape)

    def plan(self, key: Hashable, make: Callable[[], Relation]) -> Stage:
        return self.memo.get(("plan", key), lambda: staged(make(), self.engine.dialect))

    def run(self, slots: Mapping[str, str] | None = None, progress: Progress = silent) -> Run:
        return Run(
            self.engine, self.shelf, self.revisions, dict(slots or {}), progress, self._touched
        )

    def _touched(self, then: Mapping[str, int], column: str) -> Sql | None:
        ids = touched(self.writes, then, self.revisions, column)
        if ids is None or len(ids) > _MOST_PATCHED:
            return None
        is_text = self.facts.text_users if column == "user_id" else self.facts.text_items
        return listed(as_stored(sorted(ids) or [""], is_text))  # a guest is nobody

    def ask(
        self, template: str, slots: Mapping[str, str] | None = None, /, **values: Any
    ) -> Result:
        """A template's rows, under the default settings."""
        graph = self.graph(self.default_settings)
        with self.run(slots) as run:
            return run.result(staged(graph.template(template, **values), self.engine.dialect))

    @property
    def default_settings(self) -> Settings:
        return Settings(implicit=not self.facts.has_ratings)

    @cached_property
    def shape(self) -> Shape:
        def make() -> Relation:
            return self.graph(self.default_settings).template("plans/shape")

        def measure() -> Shape:
            with self.run() as run:
                sizes = run.result(self.plan("shape", make)).rows[0]
            return Shape(*(int(size or 0) for size in sizes)).rounded()

        return self.memo.get(("shape", *self.revisions.items()), measure)

    def tally(self, key: Hashable, more: int) -> int:
        """A running count, which starts again with each change of the data."""
        total = self.memo.get(("tally", key, *self.revisions.items()), lambda: [0])
        total[0] += more
        return total[0]

    def close(self) -> None:
        """Drop the tables that it kept."""
        with self.engine.frame() as frame:
            self.shelf.clear(frame)
