"""Plans for the top n of some users."""

from dataclasses import dataclass, replace
from typing import Any

from uusql.core.shape import Shape
from uusql.graph.narrowing import Filtered, Narrowed, Wanted
from uusql.graph.quoting import Sql
from uusql.graph.relation import Blocks, Relation
from uusql.graph.steps import Graph
from uusql.models import FAMILIES, lists
from uusql.models.family import Side
from uusql.models.lists import Filters
from uusql.models.settings import Settings
from uusql.plans.askers import ASKED, USERS, narrowed_to, narrowed_to_nobody
from uusql.plans.batches import MOST_SUBJECTS, Batch, dense_block, most_in_block, rows_per_list
from uusql.plans.codes import Codes

SMALL_JOB = 400_000
"""Below this many rows, one statement is quicker than any shortcut."""
_SPARE_SEEDS = 4
_MOST_PRUNED = 1_000
_LAST = "recommendations"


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

    def direct(self, *, fill: bool = True) -> Relation:
        """One statement. Without `fill` it leaves the fallback out, which most lists never need."""
        if not fill:
            graph = replace(self.graph, values={**self.graph.values, "fills": False})
            return replace(self, graph=graph).direct()
        narrowed = self._with_leading_items(self._narrowed(), None)
        for side in self.settings.family.sides(self.settings):
            if side.name == "item":  # only the user's own items can be neighbors
                own = Wanted(narrowed.template("plans/asked_items"), "item_id")
                step = side.steps["similarities"]
                narrowed = narrowed.giving(**{step: narrowed.own(step, {"neighbor_id": own})})
        return self._answer(narrowed, ASKED)

    def in_blocks(self, shape: Shape, *, may_code: bool) -> Relation:
        s, family = self.settings, self.settings.family
        per_rating, most = family.rows(s, shape)
        batch = Batch(self.graph, s, shape, ASKED, (per_rating, most), may_code, self.new_events)
        sides = [side for side in batch.sides(_LAST) if side.can_cut]
        is_pruned = bool(sides) and len(sides) == len(family.sides(s)) and self._can_prune(shape)
        if is_pruned:  # candidates then stream into sums, and only those are held
            batch = replace(batch, cost=(per_rating, 4 * (shape.items + shape.users)))
        elif sides:
            batch = replace(batch, cost=(per_rating, min(most, 3 * s.neighbors * shape.items)))
        if s.blend or (not family.needs_history and not family.ranks_alike(s)):
            batch = replace(batch, cost=(max(per_rating, shape.items), batch.cost[1] + shape.items))
        elif family.ranks_alike(s):
            batch = replace(batch, cost=(self.n + 10, shape.items))

        is_dense = bool(batch.codes) and rows_per_list(s, shape) > 3 * shape.items
        is_dense = batch.load.is_dense if is_pruned else is_dense
        is_dense = is_dense and not family.ranks_alike(s)
        narrowed = self._with_nearest(batch.in_block, batch)
        if is_pruned:
            narrowed = self._with_survivors(narrowed, batch, sides)
        else:
            cut = {side.steps["candidates"]: batch.cuts(side, narrowed).for_all() for side in sides}
            narrowed = self._with_leaders(narrowed.giving(**cut), is_dense)
        answer = self._answer(
            self._with_leading_items(narrowed, batch.codes), batch.block, batch.codes
        )

        size = dense_block(shape.items) if is_dense else MOST_SUBJECTS
        if batch.codes and family.similarities(s, "user") and batch.users_meet_densely:
            size = min(size, dense_block(shape.users))
        return answer.in_blocks(
            Blocks(batch.askers, "Scoring users", most_in_block(self.graph, size))
        )

    @property
    def _scores(self) -> str:
        return lists.scores(self.settings)

    @property
    def _only_the_best_count(self) -> bool:
        """Whether a list is the same without the scores that are not among its n best."""
        s = self.settings
        is_stock = self.graph.is_stock_between("predictions", _LAST)
        return is_stock and not s.blend and s.max_per == "none"

    def _can_prune(self, shape: Shape) -> bool:
        s = self.settings
        few = 4 * self.n < shape.items and max(self.n, s.neighbors) <= _MOST_PRUNED
        return few and self._only_the_best_count and s.family.has_ceilings(s)

    def _narrowed(self) -> Narrowed:
        return narrowed_to(self.graph, USERS, ASKED, new_events=self.new_events)

    def _answer(self, narrowed: Narrowed, users: Relation, codes: Codes | None = None) -> Relation:
        values = {"users": users, "n": self.n, "codes": codes and codes.items}
        return narrowed.template("queries/recommend", **values)

    def _with_nearest(self, narrowed: Narrowed, batch: Batch) -> Narrowed:
        """Similarities cut down to those that can count."""
        s, given = self.settings, {}
        for step, k in s.family.nearest_only(s).items():
            if self.graph.is_stock_between("nearest_users", _LAST):
                rows = narrowed.own(step)
                values = {"rows": rows, "id": Sql("user_id"), "measure": Sql("similarity"), "n": k}
                leaders = narrowed.template("plans/leaders", **values, unit=None).like(rows)
                given[step] = leaders.but(staged=True, dense=batch.users_meet_densely)
        for side in s.family.sides(s):
            if side.name == "item" and self.graph.is_stock_between(side.steps["candidates"], _LAST):
                given[side.steps["similarities"]] = batch.similarities_to_own_items(side)
        return narrowed.giving(**given)

    def _listable(self, narrowed: Narrowed, scores: Relation) -> Relation:
        """Those of some scores that may be in a list."""
        reading = narrowed.giving(predictions=scores)
        rows = reading.template("lists/listable_items", {"scores": "predictions"}, marked=False)
        allowed = (
            {"item_id": Wanted(narrowed.whole("allowed_items"), "item_id")} if self.filters else {}
        )
        return narrowed.only(rows, allowed)

    def _unit(self, narrowed: Narrowed) -> Relation | None:
        return narrowed.whole("rating_unit") if self.settings.predicts else None

    def _with_leaders(self, narrowed: Narrowed, is_dense: bool) -> Narrowed:
        """Only the best scores go on to be sorted."""
        if not self._only_the_best_count or self.settings.family.ranks_alike(self.settings):
            return narrowed
        scores = narrowed.own(self._scores)
        values = {"id": Sql("user_id"), "measure": Sql("score"), "unit": self._unit(narrowed)}
        best = narrowed.template(
            "plans/leaders", rows=self._listable(narrowed, scores), n=self.n, **values
        )
        best = narrowed.template("plans/as_scores", rows=best.but(staged=True, dense=is_dense))
        return narrowed.giving(**{self._scores: best})

    def _with_survivors(self, narrowed: Narrowed, batch: Batch, sides: list[Side]) -> Narrowed:
        """Exact scores for the most promising items, and then for all that could beat those."""
        cuts = [batch.cuts(side, narrowed) for side in sides]

        def scored_by(column: str) -> Relation:
            offsets = {each.side.steps["offsets"]: each.offsets(column) for each in cuts}
            return narrowed.giving(**offsets).own(self._scores)

        def exactly(pairs: Relation, name: str) -> Relation:
            pairs = pairs.but(staged=True, name=name)
            found = {each.side.steps["candidates"]: each.for_bounded(pairs) for each in cuts}
            scores = narrowed.giving(**found, user_item_pairs=pairs).own(self._scores)
            exact = narrowed.template("plans/pruning/exact", scores=scores, pairs=pairs)
            return exact.but(staged=True, name=f"{name}_scored")

        estimates = self._listable(narrowed, scored_by("estimate"))
        seeds = narrowed.template("plans/pruning/seeds", rows=estimates, n=self.n + _SPARE_SEEDS)
        first = exactly(seeds, "seeds")
        values = {"ceilings": scored_by("ceiling"), "seeds": first, "unit": self._unit(narrowed)}
        hopefuls = narrowed.template("plans/pruning/hopefuls", **values, n=self.n)
        second = exactly(self._listable(narrowed, hopefuls), "survivors")
        both = narrowed.template("plans/pruning/both", parts=[first, second])
        return narrowed.giving(**{self._scores: both})

    def _with_leading_items(self, narrowed: Narrowed, codes: Codes | None) -> Narrowed:
        """Where all users rank the items alike, a list needs only the first few of them."""
        s = self.settings
        if s.family.ranks_alike(s):
            step = self._scores
        else:
            step = FAMILIES[s.fallback].filling if self.graph.values["fills"] else ""
        if not step or s.blend or not self.graph.is_stock_between("user_item_pairs", _LAST):
            return narrowed
        nobody = narrowed_to_nobody(self.graph)
        values: dict[str, Any] = {"cap": lists.cap(s)[1], "filtered": bool(self.filters)}
        places = nobody.template("plans/item_places", scores=nobody.own(step), **values)
        places = codes.coded(places) if codes else places
        # Once a shortcut has left only scores that may be listed, a full list needs no filling.
        values["listable"] = narrowed.given.get(self._scores)
        pairs = narrowed.template("plans/leading_pairs", places=places, n=self.n, **values)
        # The model's own steps may pair users with items too, and must keep them all.
        return narrowed.giving(**{step: narrowed.giving(user_item_pairs=pairs).own(step)})
