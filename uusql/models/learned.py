"""An item neighborhood whose weights are fitted, each item's apart from the others'."""

from collections.abc import Mapping
from typing import Any, ClassVar

from uusql.core.shape import Shape
from uusql.graph.quoting import Sql
from uusql.graph.steps import Step
from uusql.models import events, lists
from uusql.models.family import Family, Goal, Leaders, Pass
from uusql.models.neighborhood import NEIGHBORS
from uusql.models.setting import Setting

_PANEL = "The learned model"
_FIT = (
    NEIGHBORS,
    Setting(
        "neighbor_growth",
        8.0,
        "An item with n users gets at most this many times sqrt(n) neighbors.",
        within=(1, 10**6),
        panel=_PANEL,
    ),
    Setting(
        "neighbor_discount",
        0.5,
        "Makes popular items less likely as neighbors.",
        within=(0, 1),
        panel=_PANEL,
    ),
    Setting("ridge", 30.0, "Pulls the weights of rare items towards 0.", panel=_PANEL),
    Setting("ridge_share", 1.0, "Pulls all weights towards 0.", within=(0, 1000), panel=_PANEL),
    Setting("user_discount", 0.4, "Makes long histories count less.", within=(0, 1), panel=_PANEL),
    Setting(
        "max_history",
        1000,
        "The fit sees only this many of a user's latest items.",
        within=(2, 10**9),
        panel=_PANEL,
    ),
)
_STEPS = (
    "history_sizes",
    "fitted_histories",
    "item_ridges",
    "item_gram",
    "item_affinities",
    "fitted_neighbors",
    "guess_products",
    "item_weights",
    "learned_scores",
    "learned_contributions",
    "learned_similarities",
)


class Learned(Family):
    name = "learned"
    help = "fitted weights between items, which give the best lists"
    settings = (*_FIT, *events.STRENGTHS, events.TREND, lists.REPEAT_WEIGHT)
    defaults: ClassVar[Mapping[str, Any]] = {"neighbors": 200}
    fitted = "item_weights"
    fitted_by = tuple(each.name for each in _FIT)

    def steps(self, s: Any) -> dict[str, Step]:
        return {name: Step(f"learned/{name}") for name in _STEPS}

    def for_events(self, *, dated: bool) -> dict[str, Any]:
        return {"model": self.name, **(events.TIMELY if dated else {}), "fallback": "popular"}

    def contributions(self, s: Any) -> dict[str, str]:
        return {"learned_contributions": "learned_scores"}

    def start(self, s: Any) -> str:
        return "the bonus for a repeat" if lists.repeat_bonus(s) else "no baseline"

    def headings(self, s: Any) -> dict[str, str]:
        return {"kind": "own item", "similarity": "weight", "shared": "", "rating": "strength"}

    def similarities(self, s: Any, side: str) -> str:
        return "learned_similarities" if side == "item" else ""

    def dense_codes(self, s: Any) -> bool:
        return True

    def passes(self, s: Any) -> list[Pass]:
        nearest = {"item_affinities": Leaders("affinity", Sql("places"))}
        return [
            Pass("item_gram", "item_id", "Comparing items", is_large=True),
            Pass("fitted_neighbors", "item_id", "Finding neighbors", nearest),
            Pass("guess_products", "neighbor_id", "Comparing neighbors"),
            Pass(
                "item_weights",
                "item_id",
                "Fitting weights",
                most_rows=s.neighbors,
                read_by="neighbor_id",
            ),
        ]

    def rows(self, s: Any, shape: Shape) -> tuple[float, float]:
        usual = min(s.neighbors, s.neighbor_growth * shape.meetings("user") ** 0.5)
        return usual, usual * shape.items

    def is_light(self, s: Any) -> bool:
        return True

    def candidates(self, goal: Goal) -> list[dict[str, Any]]:
        wide = {"neighbors": 400, "neighbor_growth": 20, "ridge": 40, "ridge_share": 2}
        return [
            # These come first, since they share one fit.
            *events.candidates(goal),
            *({"repeat_weight": weight} for weight in (0.5, 2, 4) if goal.repeats),
            wide | {"neighbor_discount": 0.35},
            {"user_discount": 0.55},
            {"neighbor_discount": 0.65},
            {"ridge": 60, "ridge_share": 3},
            {"user_discount": 0.2},
            {"ridge": 15},
        ]
