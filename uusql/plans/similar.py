"""Plans for the users most like a user, and for the items most like an item or a basket."""

from dataclasses import dataclass
from typing import Any

from uusql.core.shape import Shape
from uusql.graph.narrowing import Filtered, Narrowed, Wanted
from uusql.graph.quoting import Sql
from uusql.graph.relation import Blocks, Relation, slot
from uusql.graph.steps import Graph
from uusql.models.family import Leaders
from uusql.plans.askers import ASKED, ITEMS
from uusql.plans.batches import MOST_SUBJECTS, block_of, dense_block, most_in_block, with_all_norms
from uusql.plans.codes import Coded, Codes, on_codes
from uusql.plans.leaders import leaders


@dataclass(frozen=True)
class Similar:
    graph: Graph
    side: str
    step: str
    """Has the side's id, `neighbor_id` and `similarity`, and may have `shared` and `lift`."""
    n: int | Sql
    filtered: bool = False

    def direct(self, *, basket: bool, plain: bool = False, ids: Wanted = ITEMS) -> Relation:
        narrowed = (Filtered if plain else Narrowed)(self.graph, {self._id: ids})
        near = self._near(narrowed, narrowed.own(self.step), ids.ids if basket else None)
        return self._answer(narrowed, near)

    def in_blocks(self, shape: Shape, codes: Codes | None) -> Relation:
        """`codes` are for the side of the items."""
        graph, count = self.graph, shape.count(self.side)
        counts = graph.whole("known_users" if self.side == "user" else "item_popularity")
        values: dict[str, Any] = {"asked": ASKED, "id": Sql(self._id), "counts": counts}
        values |= {"per_rating": shape.meetings(self.side), "most": count}
        subjects = graph.template("plans/similar_subjects", **values, codes=codes and codes.items)

        stored = narrowed = Narrowed(graph)
        if codes:
            narrowed = Coded(on_codes(graph), codes=codes, stored=stored)
        block = Wanted(block_of(graph, subjects), self._id, slot("ids"))
        narrowed = with_all_norms(narrowed.wanting(**{self._id: block}), self.side)
        near = self._near(
            narrowed, graph.template("plans/unfiltered", rows=narrowed.own(self.step))
        )
        is_dense = shape.meet_densely(self.side)
        best = leaders(graph, near, self._id, Leaders("similarity", self.n)).but(dense=is_dense)
        if codes:
            best = codes.decoded(best, ["similarity", *self._measures])
        most = most_in_block(graph, dense_block(count) if is_dense else MOST_SUBJECTS)
        blocks = Blocks(subjects, f"Comparing {self.side}s", most, shape.ratings)
        return self._answer(stored, best).in_blocks(blocks)

    @property
    def _id(self) -> str:
        return f"{self.side}_id"

    @property
    def _measures(self) -> list[str]:
        columns = self.graph.whole(self.step).columns
        return ["shared", "lift"] if "lift" in columns else []

    def _near(self, narrowed: Narrowed, rows: Relation, basket: object = None) -> Relation:
        values = {"rows": rows, "id": Sql(self._id), "basket": basket}
        return narrowed.template(
            "queries/near", **values, measures=self._measures, filtered=self.filtered
        )

    def _answer(self, narrowed: Narrowed, rows: Relation) -> Relation:
        values = {"rows": rows, "id": Sql(self._id), "measures": self._measures, "n": self.n}
        is_text = self.graph.values[f"text_{self.side}s"]
        return narrowed.template("queries/most_similar", **values, is_text=is_text)
