"""The user's own most bought items: the baseline that any list with repeats must beat."""

from collections.abc import Mapping
from typing import Any, ClassVar

from uusql.core.errors import UsageError
from uusql.core.shape import Shape
from uusql.graph.steps import Step
from uusql.models import events
from uusql.models.family import Family, Goal


class Frequent(Family):
    name = "frequent"
    help = "how often the user has had the item"
    settings = (*events.STRENGTHS, events.TREND)
    defaults: ClassVar[Mapping[str, Any]] = {"repeats": True}
    is_baseline = True

    def steps(self, s: Any) -> dict[str, Step]:
        return {"frequent_scores": Step("frequent/scores")}

    def check(self, s: Any) -> None:
        if not s.repeats:
            raise UsageError("only_repeats", model=self.name)

    def start(self, s: Any) -> str:
        return "the user's own events with it"

    def rows(self, s: Any, shape: Shape) -> tuple[float, float]:
        return 4, shape.items

    def is_light(self, s: Any) -> bool:
        return True

    def candidates(self, goal: Goal) -> list[dict[str, Any]]:
        return [{}, {"trend": 0.5}, {"half_life": "1y"}, {"half_life": "90d"}]
