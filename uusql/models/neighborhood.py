"""The nearest users, the nearest items, or both: the same steps on either side."""

from dataclasses import replace
from typing import Any, ClassVar

from uusql.core.errors import UsageError
from uusql.core.shape import Shape
from uusql.graph.quoting import Sql
from uusql.graph.steps import Step
from uusql.models import events, lists
from uusql.models.bias import DAMPING, RATINGS, require_ratings
from uusql.models.family import Family, Goal, Side
from uusql.models.setting import Need, Setting

_COUNT: dict[str, Any] = {"within": (1, 10**9)}
_FINE = "Model, finer points"
_TOUCHES = Need("needs_implicit", lambda s: s.implicit)
_COSINE = Need("needs_cosine", lambda s: s.similarity == "cosine")

NEIGHBORS = Setting("neighbors", 30, "Most neighbors per score.", **_COUNT)
_EITHER_SIDE = (
    NEIGHBORS,
    Setting("min_neighbors", 2, "Fewest neighbors per score.", **_COUNT),
    Setting("min_similarity", 0.0, "Neighbors lie strictly above this.", within=(-1, 1)),
    Setting(
        "similarity",
        "cosine",
        "How two users, or two items, are compared.",
        choices=("cosine", "pearson", "msd", "jaccard"),
    ),
    Setting("min_overlap", 1, "Fewest shared items.", **_COUNT),
    Setting("shrinkage", 0.0, "With n shared items, similarity is multiplied by n/(n + this)."),
    DAMPING,
    Setting(
        "offset_damping",
        0.0,
        "Added to the sum of weights, so that weak neighbors move less.",
        (RATINGS,),
        panel=_FINE,
    ),
)
_ONE_SIDE = (
    *_EITHER_SIDE,
    Setting(
        "normalize",
        "mean",
        "What is taken off ratings before averaging, and put back after.",
        (RATINGS,),
        choices=("mean", "zscore", "bias", "none"),
    ),
    *events.STRENGTHS,
    events.TREND,
    lists.REPEAT_WEIGHT,
)
_USERS_ONLY = tuple(
    replace(each, needs=(_TOUCHES, *each.needs), panel=_FINE)
    for each in (
        Setting(
            "neighborhood",
            "per-item",
            "Choose the nearest users among each item's raters, or once overall.",
            choices=("per-item", "overall"),
        ),
        Setting(
            "item_discount", 0.0, "Makes shared popular items count less.", (_COSINE,), (), (0, 2)
        ),
        Setting(
            "asymmetry", 0.0, "Makes very active neighbors count less.", (_COSINE,), (), (0, 1)
        ),
        Setting("amplify", 1.0, "Raise similarities to this power.", within=(0.1, 8)),
        Setting(
            "popularity_discount",
            0.0,
            "Divide scores by the item's popularity to this power.",
            within=(0, 1),
        ),
    )
)
TOP_N = {
    "implicit": True,
    "neighbors": 100,
    "min_neighbors": 1,
    "neighborhood": "overall",
    "item_discount": 0.4,
    "asymmetry": 0.5,
    "amplify": 2.5,
    "popularity_discount": 0.2,
}
ACCURATE = {
    "min_neighbors": 1,
    "shrinkage": 50.0,
    "offset_damping": 0.2,
    "user_weight": 0.6,
    "item_weight": 1.0,
}
_PARTS = ("means", "norms", "comparisons", "similarities", "candidates", "offsets", "scores")


class Neighborhood(Family):
    used: ClassVar[tuple[str, ...]]
    """Its sides. The first one's neighbors are the step `neighbors`."""

    def steps(self, s: Any) -> dict[str, Step]:
        steps = self._side_steps(s, self.side(s, "user")) | self._side_steps(
            s, self.side(s, "item")
        )
        main = self.side(s, self.used[0])
        values = {"needs_varied_ratings": self.needs_varied_ratings(s)}
        return steps | {"score_gaps": Step("neighborhood/gaps", values, main.steps)}

    def side(self, s: Any, name: str) -> Side:
        steps = {part: f"{name}_{part}" for part in (*_PARTS, "contributions")}
        steps["neighbors"] = "neighbors" if name == self.used[0] else f"{name}_neighbors"
        steps["centered"] = "centered_ratings" if name == "user" else "item_centered_ratings"
        is_user = name == "user"
        steps["compared"] = (
            "discounted_ratings" if is_user and s.item_discount else steps["centered"]
        )
        is_overall = is_user and s.neighborhood == "overall"
        steps["near"] = "nearest_users" if is_overall else steps["similarities"]
        return Side(name, steps, can_cut=s.min_similarity >= 0)

    def baseline(self, s: Any) -> str:
        """The normalization in effect."""
        return "none" if s.implicit else str(s.normalize)

    def share(self, s: Any, side: str) -> float:
        """How much of a side's offset goes into the score."""
        return 1.0

    def predicts(self, s: Any) -> bool:
        return not s.implicit

    def check(self, s: Any) -> None:
        if s.similarity in ("pearson", "msd"):
            require_ratings(s, "similarity", s.similarity)
        if s.min_neighbors > s.neighbors:
            raise UsageError("too_many_required", fewest=s.min_neighbors, most=s.neighbors)

    def implied(self, s: Any) -> dict[str, Any]:
        return {"normalize": self.baseline(s)}

    def contributions(self, s: Any) -> dict[str, str]:
        return {f"{name}_contributions": f"{name}_offsets" for name in self.used}

    def start(self, s: Any) -> str:
        return "no baseline" if self.baseline(s) == "none" else f"the {self.used[0]}'s mean"

    def shows_biases(self, s: Any) -> bool:
        return self.baseline(s) == "bias"

    def gaps(self, s: Any) -> str:
        return "score_gaps"

    def similarities(self, s: Any, side: str) -> str:
        return f"{side}_similarities" if side in self.used else ""

    def dense_codes(self, s: Any) -> bool:
        return True

    def sides(self, s: Any) -> tuple[Side, ...]:
        return tuple(self.side(s, name) for name in self.used if s.neighborhood != "overall")

    def nearest_only(self, s: Any) -> dict[str, tuple[str, int]]:
        is_overall = s.neighborhood == "overall"
        return {"nearest_users": ("user_similarities", s.neighbors)} if is_overall else {}

    def has_ceilings(self, s: Any) -> bool:
        return bool(s.amplify == 1)

    def rows(self, s: Any, shape: Shape) -> tuple[float, float]:
        per_rating = most = 0.0
        if "user" in self.used and s.neighborhood == "overall":
            votes = min(shape.ratings, s.neighbors * shape.ratings / shape.users)
            return shape.meetings("user") + votes * shape.users / shape.ratings, shape.ratings
        if "user" in self.used:  # each rating meets some users, and each of them has some ratings
            per_rating, most = shape.meetings("user") * shape.meetings("item"), shape.ratings
        if "item" in self.used:
            per_rating = min(per_rating, shape.users)  # `most` no longer holds the user side in
            per_rating += min(shape.items, shape.meetings("user") * shape.meetings("item"))
            most += shape.items * shape.most_rated
        return per_rating, most

    def needs_varied_ratings(self, s: Any) -> bool:
        centered = s.similarity == "cosine" and self.baseline(s) in ("mean", "zscore")
        return self.used == ("user",) and (centered or s.similarity == "pearson")

    def candidates(self, goal: Goal) -> list[dict[str, Any]]:
        sizes = [{"neighbors": k} for k in (10, 30, 60, 100, 200)]
        if not goal.predicts:
            timely, *times = events.candidates(goal)
            return [{"implicit": True, "min_neighbors": 1} | timely, *times, *sizes]
        return [
            {"min_neighbors": 1, "shrinkage": 50, "offset_damping": 0.2},
            *sizes[:-1],
            *({"shrinkage": shrinkage} for shrinkage in (0, 150)),
            *({"offset_damping": damping} for damping in (0.05, 0.6)),
            *({"normalize": baseline} for baseline in ("bias", "zscore")),
            *({"damping": damping} for damping in (2, 12)),
            {"similarity": "pearson"},
        ]

    def _side_steps(self, s: Any, side: Side) -> dict[str, Step]:
        values = {
            "side": Sql(side.name),
            "me": Sql(side.me),
            "other": Sql(side.other),
            "baseline": self.baseline(s),
            "share": self.share(s, side.name),
            "weighted": events.weighs_events(s),
        }
        if side.name == "item":
            values |= {each.name: each.default for each in _USERS_ONLY}
        templates = {part: part for part in (*_PARTS, "neighbors", "contributions")}
        templates["comparisons"] = f"similarities/{s.similarity}"
        templates["centered"] = "touches" if s.implicit else "centered"
        # Where these two are no steps of their own, the later entries take their names.
        templates = {"compared": "discounted", "near": "nearest"} | templates
        return {
            side.steps[part]: Step(f"neighborhood/{template}", values, side.steps)
            for part, template in templates.items()
        }


class ByUsers(Neighborhood):
    name = "user"
    help = "the ratings of similar users"
    settings = _ONE_SIDE + _USERS_ONLY
    used = ("user",)

    def candidates(self, goal: Goal) -> list[dict[str, Any]]:
        start, *changes = super().candidates(goal)
        if goal.predicts:
            return [start, *changes]
        changes += [{"amplify": power} for power in (1.5, 3.5)]
        changes += [{"popularity_discount": power} for power in (0, 0.4)]
        return [start | TOP_N, *changes]


class ByItems(Neighborhood):
    name = "item"
    help = "the user's ratings of similar items"
    settings = _ONE_SIDE
    used = ("item",)


class Hybrid(Neighborhood):
    name = "hybrid"
    help = "both of those, on top of the biases"
    settings = (
        *_EITHER_SIDE,
        Setting("user_weight", 0.55, "Weight of the user side.", within=(0, 10), panel=_FINE),
        Setting("item_weight", 0.7, "Weight of the item side.", within=(0, 10), panel=_FINE),
    )
    needs_history = False
    used = ("user", "item")

    def steps(self, s: Any) -> dict[str, Step]:
        return super().steps(s) | {"hybrid_scores": Step("neighborhood/hybrid_scores")}

    def baseline(self, s: Any) -> str:
        return "bias"

    def background(self, s: Any) -> str:
        return "bias_scores"

    def share(self, s: Any, side: str) -> float:
        return float(getattr(s, f"{side}_weight"))

    def check(self, s: Any) -> None:
        require_ratings(s, "model", self.name)
        super().check(s)

    def candidates(self, goal: Goal) -> list[dict[str, Any]]:
        if not goal.predicts:
            return []
        shares = [{"user_weight": 0.4}, {"user_weight": 0.8}, {"item_weight": 0.7}]
        return [ACCURATE, *shares, *super().candidates(goal)[1:]]
