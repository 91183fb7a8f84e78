"""Plans for the users most like a user, and for the items most like an item or a basket."""

from dataclasses import dataclass

from uusql.core.shape import Shape
from uusql.graph.narrowing import Filtered, Narrowed, Wanted
from uusql.graph.quoting import Sql
from uusql.graph.relation import Blocks, Relation, slot
from uusql.graph.steps import Graph
from uusql.plans.askers import ASKED, ITEMS
from uusql.plans.batches import MOST_SUBJECTS, block_of, dense_block, most_in_block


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
        return self._answer(narrowed, self._near(narrowed, ids.ids if basket else None))

    def in_blocks(self, shape: Shape) -> Relation:
        count, counts = (
            shape.count(self.side),
            "known_users" if self.side == "user" else "item_popularity",
        )
        values = {"asked": ASKED, "id": Sql(self._id), "counts": self.graph.whole(counts)}
        values |= {"per_rating": shape.meetings(self.side), "most": count}
        subjects = self.graph.template("plans/similar_subjects", **values)
        block = Wanted(block_of(self.graph, subjects), "stored_id", slot("ids"))
        narrowed = Narrowed(self.graph, {self._id: block})
        values = {"rows": self._near(narrowed, None), "id": Sql(self._id), "unit": None}
        best = narrowed.template("plans/leaders", **values, measure=Sql("similarity"), n=self.n)
        is_dense = shape.meet_densely(self.side)
        most = most_in_block(self.graph, dense_block(count) if is_dense else MOST_SUBJECTS)
        answer = self._answer(narrowed, best.but(dense=is_dense))
        return answer.in_blocks(Blocks(subjects, f"Comparing {self.side}s", most))

    @property
    def _id(self) -> str:
        return f"{self.side}_id"

    @property
    def _measures(self) -> list[str]:
        columns = self.graph.whole(self.step).columns
        return ["shared", "lift"] if "lift" in columns else []

    def _near(self, narrowed: Narrowed, basket: object) -> Relation:
        values = {"rows": narrowed.own(self.step), "id": Sql(self._id), "basket": basket}
        return narrowed.template(
            "queries/near", **values, measures=self._measures, filtered=self.filtered
        )

    def _answer(self, narrowed: Narrowed, rows: Relation) -> Relation:
        values = {"rows": rows, "id": Sql(self._id), "measures": self._measures, "n": self.n}
        is_text = self.graph.values[f"text_{self.side}s"]
        return narrowed.template("queries/most_similar", **values, is_text=is_text)
