"""Plans for the scores of given users and items, and for the explanation of one."""

from dataclasses import dataclass

from uusql.core.shape import Shape
from uusql.graph.narrowing import Filtered, Narrowed, Wanted
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph
from uusql.models import lists
from uusql.models.settings import Settings
from uusql.plans.askers import ASKED, ITEMS, USERS, narrowed_to
from uusql.plans.batches import Batch
from uusql.plans.pruning import with_few_sorted

_LAST = "predictions"


@dataclass(frozen=True)
class Pairs:
    graph: Graph
    settings: Settings
    new_events: bool = False

    def narrowed(self, *, plain: bool = False) -> Narrowed:
        """To the users and the items of the slots. `plain` leaves the formulas as they stand."""
        if plain:
            return Filtered(self.graph, {"user_id": USERS, "item_id": ITEMS})
        users = self.graph.template("asked/pair_users", pairs=ASKED)
        narrowed = narrowed_to(self.graph, USERS, users, new_events=self.new_events)
        pairs = self.graph.template("asked/distinct_pairs", pairs=ASKED)
        return narrowed.wanting(item_id=ITEMS).giving(user_item_pairs=pairs)

    def predict(self, narrowed: Narrowed, asked: Relation = ASKED, **extras: bool) -> Relation:
        """`extras` asks for the columns `reason` and `position`."""
        columns = {"with_reason": False, "with_position": False} | extras
        gaps = self.settings.family.gaps(self.settings) if self._is_explained else ""
        return narrowed.template("queries/predict", asked=asked, gaps=gaps, **columns)

    def explain(self, narrowed: Narrowed, asked: Relation = ASKED) -> Relation:
        s = self.settings
        steps = s.family.contributions(s) if self._is_explained else {}
        return narrowed.template(
            "queries/explain",
            answer=self.predict(narrowed, asked, with_reason=True),
            asked=asked,
            scores=narrowed.own(lists.scores(s)) if steps else None,
            parts=[narrowed.own(step) for step in steps],
            shows_biases=s.family.shows_biases(s) or s.fallback == "bias",
        )

    def in_blocks(self, shape: Shape, pairs_per_user: int) -> Relation:
        s, graph = self.settings, self.graph
        asked = graph.template("asked/pair_users", pairs=ASKED)
        # Each pair meets its item's raters, and each user their neighbors.
        raters = pairs_per_user * min(shape.meetings("user"), 4 * s.neighbors)
        most = raters + shape.users if s.family.sides(s) else s.family.rows(s, shape)[1]
        per_rating = max(s.family.rows(s, shape)[0], raters * shape.users / shape.ratings)
        cost = (pairs_per_user,) * 2 if s.family.ranks_alike(s) else (per_rating, most)
        batch = Batch(graph, s, shape, asked, cost)

        codes = batch.codes and batch.codes.items
        every = graph.template("plans/asked_pairs", pairs=ASKED, askers=batch.askers, codes=codes)
        every = every.but(staged=True)
        narrowed = batch.in_block
        own = narrowed.only(every, {"user_id": Wanted(batch.block, "user_id")}).but(staged=True)
        pairs = graph.template("asked/distinct_pairs", pairs=own)
        narrowed = narrowed.giving(user_item_pairs=pairs)

        given, crowded = {}, []
        for side in batch.sides(_LAST):
            if side.name == "user":
                cuts = batch.cuts(side, narrowed)
                given[side.steps["candidates"]] = cuts.for_pairs(pairs)
                crowded += [side] * cuts.is_cut
                continue
            # An item's similarities are made once, for all the users who are paired with it.
            blocks, items = batch.item_blocks(every)
            by_item = batch.in_request.wanting(item_id=items)
            wanted = graph.template(
                "asked/distinct_pairs", pairs=by_item.only(every, {"item_id": items})
            )
            cuts = batch.cuts(side, by_item)
            by_item = by_item.giving(**{side.steps["candidates"]: cuts.for_pairs(wanted)})
            by_item = with_few_sorted(by_item, [side] * cuts.is_cut)
            offsets = by_item.own(side.steps["offsets"]).in_blocks(blocks)
            given[side.steps["offsets"]] = narrowed.only(offsets, narrowed.wanted)
        if not given:
            items = Wanted(graph.template("asked/distinct_items", pairs=own), "item_id")
            narrowed = narrowed.wanting(item_id=items)
        narrowed = with_few_sorted(narrowed.giving(**given), crowded)
        answer = self.predict(narrowed, own, with_reason=True, with_position=True)

        return answer.in_blocks(batch.blocks())

    @property
    def _is_explained(self) -> bool:
        """Whether the family's account of a score still holds, with the user's formulas."""
        firsts = self.settings.family.contributions(self.settings).values()
        return all(self.graph.is_stock_between(first, _LAST) for first in firsts)
