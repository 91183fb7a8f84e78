"""The same list for everyone: the items that most people have."""

from typing import Any

from uusql.graph.steps import Step
from uusql.models import events
from uusql.models.family import Family, Goal


class Popular(Family):
    name = "popular"
    help = "the number of ratings"
    settings = (*events.WEIGHTS, events.TREND)
    needs_history = False
    is_baseline = True
    filling = "demand_scores"

    def steps(self, s: Any) -> dict[str, Step]:
        def scores(step: str, column: str) -> Step:
            return Step("popular/scores", {"column": column}, {"measures": step})

        counted = scores("item_popularity", "rating_count")
        return {
            "item_totals": Step("popular/item_totals"),
            "popular_scores": scores("item_totals", "total")
            if events.weighs_events(s)
            else counted,
            "count_scores": counted,
            "demand_scores": scores("item_demand", "recent"),
        }

    def start(self, s: Any) -> str:
        return "its events' weights" if events.weighs_events(s) else "its number of ratings"

    def dense_codes(self, s: Any) -> bool:
        return True

    def ranks_alike(self, s: Any) -> bool:
        return True

    def candidates(self, goal: Goal) -> list[dict[str, Any]]:
        return [{"half_life": age} for age in ("14d", "3d", "60d", "none")] if goal.dated else [{}]
