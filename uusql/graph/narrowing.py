"""Narrows a graph to the users and items that a question is about."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph, Read


@dataclass(frozen=True)
class Wanted:
    """Some ids: a list in SQL, or a relation with a row for each."""

    ids: Relation | Sql
    column: str = ""
    listed: Sql | None = None
    """The stored ids of such a relation as a list, which filters deeper than a join does."""


Narrowing = Mapping[str, Wanted]


@dataclass
class Narrowed:
    graph: Graph
    wanted: Narrowing = field(default_factory=dict)
    """By id column."""
    given: Mapping[str, Relation] = field(default_factory=dict)
    """What answers an `own` read of a step, in place of its template."""
    made: Mapping[str, Relation] = field(default_factory=dict)
    """Steps that an earlier pass has made in full."""
    new_events: bool = False
    """The wanted users bring events of their own, so nothing stored about them holds."""
    _narrowed: dict[Any, Relation] = field(default_factory=dict, init=False)

    def giving(self, **given: Relation) -> Self:
        for name in given:
            self.graph.whole(name)  # refuses a name that is no step's
        return replace(self, given={**self.given, **given})

    def wanting(self, **wanted: Wanted) -> Self:
        return replace(self, wanted={**self.wanted, **wanted})

    def whole(self, name: str) -> Relation:
        return self.made.get(name) or self.graph.whole(name)

    def own(self, name: str, wanted: Narrowing | None = None) -> Relation:
        """A step's rows for those who are wanted."""
        if name in self.given:
            return self.given[name]
        columns = self.graph.whole(name).columns
        wanted = self.wanted if wanted is None else wanted
        wanted = {column: ids for column, ids in wanted.items() if column in columns}
        key = (name, *wanted.items())
        if key not in self._narrowed:
            self._narrowed[key] = self._narrow(name, wanted) if wanted else self.whole(name)
        return self._narrowed[key]

    def template(
        self, template: str, inputs: Mapping[str, str] | None = None, /, **values: Any
    ) -> Relation:
        """A template that is no step, such as the query that answers."""
        read, renamed = self._reader(self.wanted), inputs or {}
        return self.graph.template(
            template, lambda name, passed: read(renamed.get(name, name), passed), **values
        )

    def only(self, rows: Relation, wanted: Narrowing) -> Relation:
        for column, each in wanted.items():
            values = {"rows": rows, "column": Sql(column), "ids": each.ids}
            if isinstance(each.ids, Relation):
                kept = self.graph.template("plans/only_joined", **values, key=Sql(each.column))
            else:
                kept = self.graph.template("plans/only_listed", **values)
            rows = kept.like(rows).but(name=f"own_{rows.name.removeprefix('own_')}")
        return rows

    def _narrow(self, name: str, wanted: Narrowing) -> Relation:
        if name in self.made:
            return self.only(self.made[name], wanted)
        whole = self.graph.whole(name)
        users = {column: ids for column, ids in wanted.items() if column == "user_id"}
        if whole.is_small and users != wanted:  # a user's other items shape these rows
            items = {column: ids for column, ids in wanted.items() if column not in users}
            return self.only(self.own(name, users), items)
        return self._narrow_within(name, wanted)

    def _narrow_within(self, name: str, wanted: Narrowing) -> Relation:
        whole, afresh = self.graph.whole(name), self.new_events and "user_id" in wanted
        is_kept = whole.is_summary or (whole.staged and self.graph.traits.stores_freely)
        if self.graph.narrows(name) and (afresh or not (whole.is_stored or is_kept)):
            return self.graph.step(name, self._reader(wanted), f"own_{name}")
        if afresh and name in self.graph.formulas:
            whole = self.graph.formula(name, self._with_new_events)
        elif afresh:
            whole = self.graph.step(name, lambda inner, _: self._with_new_events(inner))
        if not (whole.is_stored or whole.is_small):
            wanted = {column: Wanted(w.listed) if w.listed else w for column, w in wanted.items()}
        return self.only(whole, wanted)

    def _with_new_events(self, name: str) -> Relation:
        """All of a step, with the wanted users' rows made afresh."""
        whole = self.whole(name)
        if name in self.graph.formulas and name not in self.graph.steps:
            return self.graph.formula(name, self._with_new_events)
        if "user_id" not in whole.columns:
            return whole
        users = self.wanted["user_id"]
        own = self.own(name if name in self.graph.steps else "all_events", {"user_id": users})
        values = {"whole": whole, "fresh": own, "ids": users.listed or users.ids}
        return self.graph.template("plans/with_new_events", None, f"{name}_now", **values)

    def _reader(self, wanted: Narrowing) -> Read:
        def read(name: str, passed: Mapping[str, str] | None) -> Relation:
            if passed is None:
                return self.whole(name)
            if not passed:
                return self.own(name, wanted)
            return self.own(name, {to: wanted[of] for of, to in passed.items() if of in wanted})

        return read


class Filtered(Narrowed):
    """Leaves the steps whole, as their views are, for DuckDB to push a filter through."""

    def _narrow(self, name: str, wanted: Narrowing) -> Relation:
        return self.only(self.whole(name), wanted)
