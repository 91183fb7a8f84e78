"""Narrows the scores that reach a list to those that could be in it."""

from dataclasses import dataclass
from typing import Any

from uusql.core.shape import Shape
from uusql.graph.narrowing import Narrowed, Wanted
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph
from uusql.models import FAMILIES, lists
from uusql.models.family import Leaders, Side
from uusql.models.lists import Filters
from uusql.models.settings import Settings
from uusql.plans import item_similarities
from uusql.plans.askers import narrowed_to_nobody
from uusql.plans.batches import Batch, rows_per_list
from uusql.plans.codes import Codes
from uusql.plans.leaders import leaders
from uusql.plans.pruning import with_few_sorted

LAST = "recommendations"
_SPARE_SEEDS = 4
_MOST_PRUNED = 1_000
_MOST_ROWS_AN_ITEM = 8


@dataclass(frozen=True)
class Shortcuts:
    """Each method leaves things as they are where a setting, or a user's formula, rules it out."""

    graph: Graph
    settings: Settings
    filters: Filters
    n: int

    @property
    def _scores(self) -> str:
        return lists.scores(self.settings)

    @property
    def _only_the_best_count(self) -> bool:
        """Whether a list is the same without the scores that are not among its n best."""
        s = self.settings
        is_stock = self.graph.is_stock_between("predictions", LAST)
        return is_stock and not s.blend and s.max_per == "none"

    def can_prune(self, shape: Shape) -> bool:
        s = self.settings
        few = 4 * self.n < shape.items and max(self.n, s.neighbors) <= _MOST_PRUNED
        return few and self._only_the_best_count and s.family.has_ceilings(s)

    def with_nearest(self, narrowed: Narrowed, batch: Batch) -> Narrowed:
        """Similarities cut down to those that can count."""
        s, given = self.settings, {}
        for reader, (step, k) in s.family.nearest_only(s).items():
            if self.graph.is_stock_between(reader, LAST):
                # In a table the askers' norms show the planner their number. It would otherwise
                # take their similarities for a few rows, and put those in a hash table.
                norms = narrowed.own("user_norms").but(staged=True)
                rows = narrowed.giving(user_norms=norms).own(step)
                best = leaders(self.graph, rows, "user_id", Leaders("similarity", k)).like(rows)
                given[step] = best.but(staged=True, dense=batch.shape.meet_densely("user"))
        for side in s.family.sides(s):
            if side.name == "item" and self.graph.is_stock_between(side.steps["candidates"], LAST):
                given[side.steps["similarities"]] = item_similarities.for_batch(batch, side)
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

    def with_leaders(self, narrowed: Narrowed, is_dense: bool) -> Narrowed:
        """Only the best scores go on to be sorted."""
        if not self._only_the_best_count or self.settings.family.ranks_alike(self.settings):
            return narrowed
        scores = self._listable(narrowed, narrowed.own(self._scores))
        best = leaders(
            self.graph, scores, "user_id", Leaders("score", self.n), self._unit(narrowed)
        )
        best = narrowed.template("plans/as_scores", rows=best.but(staged=True, dense=is_dense))
        return narrowed.giving(**{self._scores: best})

    def with_survivors(self, narrowed: Narrowed, batch: Batch, sides: list[Side]) -> Narrowed:
        """Exact scores for the most promising items, and then for all that could beat those."""
        cuts = [batch.cuts(side, narrowed) for side in sides]
        in_reach = self.with_reached_pairs(narrowed, batch, [each.bounds for each in cuts])

        def scored_by(column: str) -> Relation:
            offsets = {each.side.steps["offsets"]: each.offsets(column) for each in cuts}
            return in_reach.giving(**offsets).own(self._scores)

        def exactly(pairs: Relation, name: str) -> Relation:
            pairs = pairs.but(staged=True, name=name)
            found = {each.side.steps["candidates"]: each.for_bounded(pairs) for each in cuts}
            reading = narrowed.giving(**found, user_item_pairs=pairs)
            # The seeds are too few to repay another statement.
            crowded = [each.side for each in cuts if each.is_cut and name != "seeds"]
            scores = with_few_sorted(reading, crowded).own(self._scores)
            exact = narrowed.template("plans/pruning/exact", scores=scores, pairs=pairs)
            return exact.but(staged=True, name=f"{name}_scored")

        # Where nothing is cut few ceilings lie above their estimates, so two sides are added once.
        is_sparse = len(cuts) > 1 and not any(each.is_cut for each in cuts)
        estimates = self._listable(narrowed, scored_by("ceiling" if is_sparse else "estimate"))
        seeds = narrowed.template("plans/pruning/seeds", rows=estimates, n=self.n + _SPARE_SEEDS)
        first = exactly(seeds, "seeds")
        values = {"ceilings": scored_by("ceiling"), "seeds": first, "unit": self._unit(narrowed)}
        hopefuls = narrowed.template("plans/pruning/hopefuls", **values, n=self.n)
        second = exactly(self._listable(narrowed, hopefuls), "survivors")
        both = narrowed.template("plans/pruning/both", parts=[first, second])
        return narrowed.giving(**{self._scores: both})

    def with_leading_items(self, narrowed: Narrowed, codes: Codes | None) -> Narrowed:
        """Where all users rank the items alike, a list needs only the first few of them."""
        s = self.settings
        if s.family.ranks_alike(s):
            step = self._scores
        else:
            step = FAMILIES[s.fallback].filling if self.graph.values["fills"] else ""
        if not step or s.blend or not self.graph.is_stock_between("user_item_pairs", LAST):
            return narrowed
        # Once a shortcut has left only scores that may be listed, a full list needs no filling.
        listable = narrowed.given.get(self._scores)
        pairs = self._leading_pairs(narrowed, step, codes, listable=listable)
        # The model's own steps may pair users with items too, and must keep them all.
        return narrowed.giving(**{step: narrowed.giving(user_item_pairs=pairs).own(step)})

    def skips_background(self, shape: Shape) -> bool:
        """Whether most items have only a background score, of which a list needs the first few."""
        s = self.settings
        is_sparse = rows_per_list(s, shape) < _MOST_ROWS_AN_ITEM * shape.items
        is_stock = self.graph.is_stock_between("user_item_pairs", LAST)
        return bool(s.family.background(s)) and is_sparse and is_stock and not s.blend

    def with_reached_pairs(
        self, narrowed: Narrowed, batch: Batch, offsets: list[Relation]
    ) -> Narrowed:
        """Only the pairs with an offset, and the best of the others, get a background score."""
        if not self.skips_background(batch.shape):
            return narrowed
        parts = [narrowed.template("plans/as_pairs", rows=each) for each in offsets]
        reached = narrowed.template("plans/pruning/both", parts=parts) if parts[1:] else parts[0]
        step = self.settings.family.background(self.settings)
        leading = self._leading_pairs(narrowed, step, batch.codes, reached=reached)
        pairs = narrowed.template("plans/reached_pairs", reached=reached, leaders=leading)
        return narrowed.giving(user_item_pairs=pairs)

    def _leading_pairs(
        self, narrowed: Narrowed, step: str, codes: Codes | None, **others: Relation | None
    ) -> Relation:
        nobody = narrowed_to_nobody(self.graph)
        values: dict[str, Any] = {
            "cap": lists.cap(self.settings)[1],
            "filtered": bool(self.filters),
        }
        places = nobody.template("plans/item_places", scores=nobody.own(step), **values)
        values |= {"listable": None, "reached": None} | others
        places = codes.coded(places) if codes else places
        return narrowed.template("plans/leading_pairs", places=places, n=self.n, **values)
