"""Plans for the top n of some users."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from uusql.core.shape import Shape
from uusql.graph.narrowing import Filtered, Narrowed
from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation, gaps
from uusql.graph.steps import Graph
from uusql.models.lists import Filters
from uusql.models.settings import Settings
from uusql.plans.askers import ASKED, USERS, narrowed_to
from uusql.plans.batches import MOST_SUBJECTS, Batch, dense_block, rows_per_list
from uusql.plans.codes import Codes
from uusql.plans.item_similarities import to_own_items
from uusql.plans.pruning import is_cut, with_few_sorted
from uusql.plans.shortcuts import LAST, Shortcuts

SMALL_JOB = 400_000
"""Below this many rows, one statement is quicker than any shortcut."""
MEDIUM_JOB = 2_500_000
"""Below this many, codes pay, but the statements that pruning takes do not."""


def crowded_sides(settings: Settings, shape: Shape) -> tuple[str, ...]:
    """Those on which most votes belong to pairs with more than k."""
    sides = (side.name for side in settings.family.sides(settings))
    return tuple(side for side in sides if shape.candidates(side) > settings.neighbors)


def rests_on_others(relation: Relation) -> bool:
    """Whether a plan for some users reads the events of any others."""
    if "users" in gaps(relation.text) and all(each.is_table for each in relation.reads):
        return False
    return relation.source == "ratings" or any(map(rests_on_others, relation.reads))


@dataclass(frozen=True)
class Lists:
    graph: Graph
    settings: Settings
    filters: Filters
    n: int
    new_events: bool = False

    def plain(self, *, stored_users: bool) -> Relation:
        """The formulas as they stand, for people to read and run."""
        if stored_users:
            return self._answer(Filtered(self.graph, {"user_id": USERS}), ASKED)
        return self._answer(self._narrowed(), ASKED)

    def for_everyone(self) -> Relation:
        return self._answer(
            Narrowed(self.graph), self.graph.template("asked/everyone", id=Sql("user_id"))
        )

    def why_empty(self) -> Relation:
        return self._narrowed().template("queries/why_empty")

    def direct(self, *, fill: bool = True, crowded: Collection[str] = ()) -> Relation:
        """One statement. Without `fill` it leaves the fallback out, which most lists never need."""
        if not fill:
            graph = replace(self.graph, values={**self.graph.values, "fills": False})
            return replace(self, graph=graph).direct(crowded=crowded)
        narrowed = self._shortcuts.with_leading_items(self._narrowed(), None)
        for side in self.settings.family.sides(self.settings):
            if side.name == "item":
                own = to_own_items(narrowed, side)
                narrowed = narrowed.giving(**{side.steps["similarities"]: own})
        return self._answer(self._with_few_sorted(narrowed, crowded), ASKED)

    def at_once(self, shape: Shape, *, compares_all: bool) -> Relation:
        """One statement, on the kept codes and similarities."""
        s, shortcuts = self.settings, self._shortcuts
        batch = replace(self._batch(shape, compares_all), at_once=True)
        narrowed = shortcuts.with_nearest(batch.in_block, batch)
        narrowed = self._with_few_sorted(narrowed, crowded_sides(s, shape))
        narrowed = self._with_reached_pairs(narrowed, batch)
        narrowed = shortcuts.with_leading_items(narrowed, batch.codes)
        return self._answer(narrowed, batch.block, batch.codes)

    def in_blocks(self, shape: Shape, *, compares_all: bool) -> Relation:
        s, family, shortcuts = self.settings, self.settings.family, self._shortcuts
        batch = self._batch(shape, compares_all)
        sides = [side for side in batch.sides(LAST) if side.can_cut]
        is_pruned = len(sides) == len(family.sides(s)) > 0 and shortcuts.can_prune(shape)
        cut = [side for side in sides if is_cut(side, shape, s.neighbors)]
        batch = replace(batch, cost=self._cost(shape, is_cut=bool(cut), is_pruned=is_pruned))

        narrowed = shortcuts.with_nearest(batch.in_block, batch)
        if is_pruned:
            is_dense = batch.load.is_dense
            narrowed = shortcuts.with_survivors(narrowed, batch, sides)
        else:
            is_dense = bool(batch.codes) and rows_per_list(s, shape) > 3 * shape.items
            near = {side.steps["candidates"]: batch.cuts(side, narrowed).for_all() for side in cut}
            narrowed = with_few_sorted(narrowed.giving(**near), cut)
            narrowed = self._with_reached_pairs(narrowed, batch)
            narrowed = shortcuts.with_leaders(narrowed, is_dense)
        narrowed = shortcuts.with_leading_items(narrowed, batch.codes)
        answer = self._answer(narrowed, batch.block, batch.codes)
        blocks = batch.blocks(dense_block(shape.items) if is_dense else MOST_SUBJECTS)
        # A row that passes through both sides and the biases repays its scans sooner.
        return answer.in_blocks(replace(blocks, scans=blocks.scans / max(1, len(sides) ** 2)))

    def _cost(self, shape: Shape, *, is_cut: bool, is_pruned: bool) -> tuple[float, float]:
        """The rows that a block holds for each of a user's ratings, and for a user at most."""
        s, family = self.settings, self.settings.family
        per_rating, most = family.rows(s, shape)
        if is_pruned:  # the candidates stream into sums, and only those are held
            per_rating, most = per_rating / 3, 4 * shape.items + shape.users
        elif is_cut:
            most = min(most, 3 * s.neighbors * shape.items)
        if family.ranks_alike(s) and not s.blend:
            return self.n + 10, shape.items
        if s.blend or not (family.needs_history or self._shortcuts.skips_background(shape)):
            return max(per_rating, shape.items), most + shape.items  # every item has a score
        return per_rating, most

    def _batch(self, shape: Shape, compares_all: bool) -> Batch:
        batch = Batch(self.graph, self.settings, shape, ASKED)
        return replace(batch, new_events=self.new_events, compares_all=compares_all)

    def _with_reached_pairs(self, narrowed: Narrowed, batch: Batch) -> Narrowed:
        sides = self.settings.family.sides(self.settings)
        offsets = [narrowed.own(side.steps["offsets"]) for side in sides]
        return self._shortcuts.with_reached_pairs(narrowed, batch, offsets)

    def _with_few_sorted(self, narrowed: Narrowed, crowded: Collection[str]) -> Narrowed:
        sides = [side for side in self.settings.family.sides(self.settings) if side.name in crowded]
        stock = [s for s in sides if self.graph.is_stock_between(s.steps["candidates"], LAST)]
        return with_few_sorted(narrowed, stock)

    @property
    def _shortcuts(self) -> Shortcuts:
        return Shortcuts(self.graph, self.settings, self.filters, self.n)

    def _narrowed(self) -> Narrowed:
        return narrowed_to(self.graph, USERS, ASKED, new_events=self.new_events)

    def _answer(self, narrowed: Narrowed, users: Relation, codes: Codes | None = None) -> Relation:
        values = {"users": users, "n": self.n, "codes": codes and codes.items}
        return narrowed.template("queries/recommend", **values)
