"""Runs the large steps on dense integer codes, which join and group far faster than ids."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from uusql.graph.narrowing import Narrowed, Narrowing, Wanted
from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph
from uusql.models.settings import Settings

_IDS = ("user_id", "item_id", "neighbor_id")


@dataclass
class Codes:
    graph: Graph
    """On the stored ids."""
    fitted: str
    """A stored step, which may still name items that the ratings no longer do."""

    @cached_property
    def users(self) -> Relation:
        return self.graph.template("plans/user_codes")

    @cached_property
    def items(self) -> Relation:
        fitted = self.graph.whole(self.fitted) if self.fitted in self.graph.tables else None
        return self.graph.template("plans/item_codes", fitted=fitted)

    def coded(self, rows: Relation, askers: Relation | None = None) -> Relation:
        """With `askers`, the rows are theirs, and go under the ids that they have there."""
        kinds = {column: rows.kind(column) for column in rows.columns if column in _IDS}
        if not kinds:
            return rows
        codes = [self.users if kind == "user_id" else self.items for kind in kinds.values()]
        is_votes = rows.per_rating and not rows.is_narrow and "item_id" in kinds
        values = {"rows": rows, "ids": list(kinds), "codes": codes, "askers": askers}
        coded = self.graph.template("plans/coded", **values, is_votes=is_votes).like(rows)
        is_kept = not rows.is_narrow and (rows.is_small or rows.is_stored)
        return coded.but(name=f"coded_{rows.name}", staged=is_kept)

    def decoded(self, rows: Relation, columns: Sequence[str]) -> Relation:
        """Rows of two items, with their stored ids and some other columns."""
        return self.graph.template("plans/decoded", rows=rows, codes=self.items, columns=columns)


def codes_for(graph: Graph, settings: Settings) -> Codes | None:
    family = settings.family
    is_coded = graph.traits.takes_codes and family.dense_codes(settings)
    return Codes(graph, family.fitted) if is_coded else None


def on_codes(graph: Graph) -> Graph:
    """Codes are in id order, so ties are settled as among integer ids."""
    return replace(graph, values={**graph.values, "text_users": False, "text_items": False})


@dataclass
class Coded(Narrowed):
    """Small steps and users' formulas run on the stored ids."""

    codes: Codes = field(kw_only=True)
    stored: Narrowed = field(kw_only=True)
    """Narrowed to the same users, on their stored ids."""
    askers: Relation | None = field(kw_only=True, default=None)
    compares_users: str = field(kw_only=True, default="")
    """The step in which an asker would meet their own stored ratings."""

    def whole(self, name: str) -> Relation:
        return self.made.get(name) or self.codes.coded(self.stored.whole(name))

    def _narrow_within(self, name: str, wanted: Narrowing) -> Relation:
        whole = self.graph.whole(name)
        if whole.is_small or not self.graph.narrows(name) or whole.is_stored:
            return self._recoded(name, wanted)
        rows = self.graph.step(name, self._reader(wanted), f"own_{name}")
        if name != self.compares_users or "user_id" not in wanted:
            return rows
        return self.graph.template("plans/others", rows=rows, askers=self.askers).like(rows)

    def _recoded(self, name: str, wanted: Narrowing) -> Relation:
        items = {column: ids for column, ids in wanted.items() if column != "user_id"}
        if "user_id" in wanted:
            own = self.stored.own(name, {"user_id": self.stored.wanted["user_id"]})
            return self.only(self.codes.coded(own, self.askers), items)
        whole = self.stored.whole(name)
        if whole.is_stored or not all(each.listed for each in items.values()):
            return self.only(self.whole(name), items)
        listed = {column: Wanted(Sql(each.listed)) for column, each in items.items()}
        return self.codes.coded(self.only(whole, listed))
