"""Named steps that read each other.

A template opens with `declare(key=..., columns=...)`. It reads all of another step by
`ref('name')`. By `own('name')` it says that its rows for a user, or an item, need only that
step's rows for the same one, which lets a question be narrowed to those whom it is about.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation, gaps
from uusql.graph.render import render
from uusql.graph.traits import Traits

Read = Callable[[str, Mapping[str, str] | None], Relation]
"""Answers a read of a step. With `own` comes which of the reader's id columns stand for which of
the step's; none named means all alike."""


@dataclass(frozen=True)
class Step:
    template: str | Path
    """Its name in sql/, or the path of a file elsewhere."""
    values: Mapping[str, Any] = field(default_factory=dict)
    inputs: Mapping[str, str] = field(default_factory=dict)
    """The steps behind the names that the template reads, where those differ."""


@dataclass(frozen=True)
class Formula:
    """A user's query, in place of a step or as a view that such a query reads."""

    sql: str
    reads: tuple[str, ...]
    """The steps and the user's views that it names."""
    outside: tuple[str, ...] = ()
    """The tables and files that it reads besides."""
    floats: tuple[str, ...] = ()
    """Its columns that could be NaN."""


@dataclass
class Graph:
    steps: Mapping[str, Step]
    values: Mapping[str, Any]
    tables: Mapping[str, Relation]
    """What exists already: the sources, and any step that is stored."""
    formulas: Mapping[str, Formula] = field(default_factory=dict)
    dialect: str = "duckdb"
    traits: Traits = field(default_factory=Traits)
    _whole: dict[str, Relation] = field(default_factory=dict, init=False)
    _narrows: set[str] = field(default_factory=set, init=False)

    def whole(self, name: str) -> Relation:
        """All of a step's rows."""
        if name not in self._whole:
            self._whole[name] = self._make_whole(name)
        return self._whole[name]

    def narrows(self, name: str) -> bool:
        """Whether a step's template reads anything by `own`."""
        self.whole(name)
        return name in self._narrows and name not in self.formulas

    def step(self, name: str, read: Read, new_name: str = "") -> Relation:
        """A step's stock template, with its reads answered by `read`."""
        step = self.steps[name]

        def renamed(inner: str, columns: Mapping[str, str] | None) -> Relation:
            if columns is not None:
                self._narrows.add(name)
            return read(step.inputs.get(inner, inner), columns)

        return self.template(step.template, renamed, new_name or name, **step.values)

    def template(
        self, template: str | Path, read: Read | None = None, name: str = "", /, **values: Any
    ) -> Relation:
        """Any template, on the graph's values and these, among which may be relations."""
        read = read or (lambda inner, _: self.whole(inner))
        known = {each.digest: each for each in _relations(values.values())}
        declared: dict[str, Any] = {}

        def declare(
            key: Sequence[str] | None = None, columns: Sequence[str] = (), **details: Any
        ) -> Sql:
            declared.update(details, key=None if key is None else tuple(map(_plain, key)))
            declared["columns"] = (*(declared["key"] or ()), *map(_plain, columns))
            return Sql(_DECLARED)

        def ref(inner: str) -> Relation:
            return noted(read(_plain(inner), None))

        def own(inner: str, *columns: str, **renamed: str) -> Relation:
            passed = dict(zip(columns, columns, strict=True)) | renamed
            return noted(read(_plain(inner), {_plain(k): _plain(v) for k, v in passed.items()}))

        def noted(relation: Relation) -> Relation:
            known[relation.digest] = relation
            return relation

        hooks = {"declare": declare, "ref": ref, "own": own, "replaced": set(self.formulas)}
        text = render(template, self.dialect, **{**self.values, **values, **hooks})
        reads = tuple(known[gap] for gap in gaps(text) if gap in known)
        name = name or Path(template).stem
        return Relation(name, text.replace(_DECLARED + "\n", ""), reads, **declared)

    def formula(self, name: str, read: Callable[[str], Relation]) -> Relation:
        formula = self.formulas[name]
        reads = tuple(map(read, formula.reads))
        text = f"-- The user's own formula.\n{formula.sql}"
        details: dict[str, Any] = {"aliases": formula.reads, "volatile": bool(formula.outside)}
        if name not in self.steps:
            return Relation(name, text, reads, **details)
        stock = self.stock.whole(name)
        rows = Relation(f"{name}_formula", text, reads, **details)
        values = {"rows": rows, "step": stock, "floats": formula.floats}
        checked = self.template("plans/checked_formula", **values)
        return checked.like(stock).but(name=name)

    @cached_property
    def stock(self) -> "Graph":
        """The graph with no step replaced."""
        return replace(self, formulas={}) if self.formulas else self

    def rests_on(self, name: str) -> set[str]:
        """A step's name, and those of all the stock steps before it."""
        return {each.name for each in self.stock.whole(name).walk()}

    def is_stock_between(self, first: str, last: str) -> bool:
        """Whether none of the steps is replaced that lead from one to the other, both included."""
        replaced = self.rests_on(last) & set(self.formulas) if self.formulas else ()
        return not any(first in self.rests_on(name) for name in replaced)

    def _make_whole(self, name: str) -> Relation:
        if name in self.formulas:
            return self.formula(name, self.whole)
        if name not in self.steps:
            if name not in self.tables:
                raise LookupError(f"no step is called {name!r}")
            return self.tables[name]
        relation = self.step(name, lambda inner, _: self.whole(inner))
        return self.tables[name].like(relation) if name in self.tables else relation


_DECLARED = "/* declared */"


def _plain(text: str) -> str:
    return "".join(text)


def _relations(values: Iterable[object]) -> Iterable[Relation]:
    for value in values:
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, Relation):
                yield each
