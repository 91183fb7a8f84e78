"""The bias baseline: the global mean, and how far each item and user lies from it."""

from typing import Any

from uusql.core.errors import UsageError
from uusql.graph.steps import Step
from uusql.models.family import Family
from uusql.models.setting import Need, Setting

RATINGS = Need("needs_ratings", lambda s: not s.implicit)
DAMPING = Setting("damping", 5.0, "Pulls the biases of rare users and items towards 0.", (RATINGS,))


class Bias(Family):
    name = "bias"
    help = "the means of all ratings, of the item and of the user"
    settings = (DAMPING,)
    needs_history = False
    is_baseline = True
    filling = "bias_scores"

    def steps(self, s: Any) -> dict[str, Step]:
        return {name: Step(f"bias/{name}") for name in ("item_biases", "user_biases", self.filling)}

    def predicts(self, s: Any) -> bool:
        return True

    def check(self, s: Any) -> None:
        require_ratings(s, "model", self.name)

    def shows_biases(self, s: Any) -> bool:
        return True

    def dense_codes(self, s: Any) -> bool:
        return True

    def ranks_alike(self, s: Any) -> bool:
        return True


def require_ratings(s: Any, name: str, value: str) -> None:
    if s.implicit:
        raise UsageError("choice_needs_ratings", name=name, value=value)
