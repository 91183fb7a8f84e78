"""Sets a graph up for blocks of users or items, on codes where the family allows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from uusql.core.shape import Shape
from uusql.graph.narrowing import Narrowed, Wanted
from uusql.graph.quoting import Sql
from uusql.graph.relation import Blocks, Relation, slot
from uusql.graph.steps import Graph
from uusql.models.family import Side
from uusql.models.settings import Settings
from uusql.plans.askers import narrowed_to
from uusql.plans.codes import Coded, Codes, codes_for, on_codes
from uusql.plans.pruning import Cuts, Load

# An array of sums should stay in the processor's cache.
_MOST_SUMS = 2**20
_MOST_DENSE_SUBJECTS = 62
# A filter by a longer list no longer reaches into a user's formula.
_MOST_LISTED = 50
MOST_SUBJECTS = 50_000


def rows_per_list(settings: Settings, shape: Shape) -> float:
    per_rating, most = settings.family.rows(settings, shape)
    return min(most, per_rating * shape.ratings / shape.users) + shape.items * int(settings.blend)


def rows_without_shortcuts(settings: Settings, shape: Shape) -> float:
    return rows_per_list(settings, shape) + shape.items * bool(settings.family.background(settings))


def block_of(graph: Graph, subjects: Relation) -> Relation:
    block = graph.template("plans/block", subjects=subjects, first=slot("first"), last=slot("last"))
    return block.but(staged=True)


def dense_block(width: int) -> int:
    """How many subjects' sums over `width` codes fit one array."""
    return min(_MOST_DENSE_SUBJECTS, max(2, _MOST_SUMS // width))


def most_in_block(graph: Graph, most: int = MOST_SUBJECTS) -> int:
    return min(most, _MOST_LISTED) if graph.formulas else most


def with_all_norms(narrowed: Narrowed, side: str) -> Narrowed:
    """Joined to a block's few norms, the sums would look tiny to the planner, which would then
    put them all in a hash table."""
    step = f"{side}_norms"
    return narrowed.giving(**{step: narrowed.whole(step)})


@dataclass
class Batch:
    """The users of a request, to be scored block by block."""

    graph: Graph
    settings: Settings
    shape: Shape
    asked: Relation
    """Has `position`, `shown_user` and `user_id`."""
    cost: tuple[float, float] = (0, 0)
    """The rows that a block holds for each of a user's ratings, and for a user at most."""
    new_events: bool = False
    compares_all: bool = False
    """Whether enough lists are asked for to repay a table of all items' similarities."""
    at_once: bool = False
    """Whether they are so few that one statement scores them all."""

    @cached_property
    def codes(self) -> Codes | None:
        return codes_for(self.graph, self.settings)

    @cached_property
    def askers(self) -> Relation:
        values = {"asked": self.asked, "per_rating": float(self.cost[0]), "most": self.cost[1]}
        codes = self.codes and self.codes.users
        return self.graph.template("plans/askers", **values, codes=codes).but(staged=True)

    @cached_property
    def block(self) -> Relation:
        return self.askers if self.at_once else block_of(self.graph, self.askers)

    @cached_property
    def in_block(self) -> Narrowed:
        return self._narrowed(self.block, slot("users" if self.at_once else "ids"))

    @cached_property
    def in_request(self) -> Narrowed:
        """Narrowed to all the askers at once."""
        return self._narrowed(self.askers, slot("users") if self.new_events else None)

    def blocks(self, most: int = MOST_SUBJECTS) -> Blocks:
        """Of the askers, with no more in each than keeps their similarities in one array."""
        compares_users = self.settings.family.similarities(self.settings, "user")
        if self.codes and compares_users and self.shape.meet_densely("user"):
            most = min(most, dense_block(self.shape.users))
        return Blocks(
            self.askers, "Scoring users", most_in_block(self.graph, most), self.shape.ratings
        )

    def sides(self, last: str) -> list[Side]:
        """Those whose candidates may be narrowed on the way to the step `last`."""
        sides = self.settings.family.sides(self.settings) if self.codes else ()
        return [s for s in sides if self.graph.is_stock_between(s.steps["candidates"], last)]

    def cuts(self, side: Side, narrowed: Narrowed) -> Cuts:
        is_user = side.name == "user"
        asked = {name: ids for name, ids in narrowed.wanted.items() if name == side.me}
        similarities = narrowed.own(side.steps["similarities"], asked)
        if is_user:
            mass = narrowed.whole(side.steps["norms"])
        else:
            mass = self.asked_items if similarities.is_narrow else narrowed.whole("item_popularity")
        most = self.shape.users if is_user else self.shape.named_items
        return Cuts(narrowed, side, self.shape, similarities, mass, most, self.load)

    def item_blocks(self, items: Relation) -> tuple[Blocks, Wanted]:
        """Blocks of some items, in which to compare them with the others."""
        values: dict[str, Any] = {"items": items, "codes": self.codes and self.codes.items}
        values |= {"per_rating": self.shape.meetings("item"), "most": self.shape.items}
        popularity = self.in_request.whole("item_popularity")
        subjects = self.graph.template("plans/item_subjects", **values, popularity=popularity)
        most = dense_block(self.shape.items) if self.shape.meet_densely("item") else MOST_SUBJECTS
        blocks = Blocks(
            subjects, "Comparing items", most_in_block(self.graph, most), self.shape.ratings
        )
        return blocks, Wanted(block_of(self.graph, subjects), "item_id", slot("ids"))

    @property
    def load(self) -> Load:
        s, items = self.settings, self.shape.items
        return Load(rows_per_list(s, self.shape), s.neighbors * items, items)

    @cached_property
    def asked_items(self) -> Relation:
        return self.in_request.template("plans/asked_items")

    def _narrowed(self, askers: Relation, listed: Sql | None) -> Narrowed:
        users = self.graph.template("plans/stored_users", askers=askers)
        wanted = Wanted(askers, "stored_id", listed)
        stored = narrowed_to(self.graph, wanted, users, new_events=self.new_events)
        if not self.codes:
            return stored
        return Coded(
            on_codes(self.graph),
            {"user_id": Wanted(askers, "user_id")},
            {"known_users": askers},
            codes=self.codes,
            stored=stored,
            askers=askers,
            compares_users=self.settings.family.similarities(self.settings, "user"),
        )
