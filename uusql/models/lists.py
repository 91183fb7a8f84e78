"""The steps from a family's scores to predictions and lists."""

from dataclasses import dataclass
from typing import Any

from uusql.graph.quoting import Sql, identifier
from uusql.graph.relation import slot
from uusql.graph.steps import Step
from uusql.models.family import FAMILIES
from uusql.models.setting import Need, Setting, assignments, parse_cap, parse_condition

BLEND = Setting(
    "blend",
    False,
    "Blend each list with popularity.",
    (Need("needs_personal_model", lambda s: s.family.scores(s) != "popular_scores"),),
)
FALLBACK = Setting(
    "fallback",
    "none",
    "What answers where the model has no score.",
    (Need("needs_model_with_gaps", lambda s: s.family.needs_history),),
    choices=("none", "bias", "popular"),
)
SETTINGS = (
    FALLBACK,
    BLEND,
    Setting("blend_weight", 0.9, "The personal share of the blend.", within=(0, 1)),
    Setting("implicit", False, "Use only who touched what."),
    Setting("repeats", False, "Lists may hold what the user has had before.", panel="Events"),
    Setting(
        "repeats_where",
        "none",
        "Only items that meet this SQL condition may be repeats. Trusted input only.",
        (Need("needs_repeats", lambda s: s.repeats),),
        parse=parse_condition,
        form="SQL",
        panel="Events",
    ),
    Setting(
        "max_per",
        "none",
        "At most N items in a list share a value of this item column, such as brand=2.",
        parse=parse_cap,
        form="COLUMN=N",
        panel="Events",
    ),
)
REPEAT_WEIGHT = Setting(
    "repeat_weight",
    1.0,
    "A repeat gains this many times the logarithm of the user's own events with it.",
    (Need("needs_repeats_and_ranking", lambda s: s.repeats and not s.predicts),),
    within=(0, 1000),
    panel="Events",
)


FILTERS = ("where", "min_ratings", "allow", "exclude")


@dataclass(frozen=True)
class Filters:
    """Which items may appear in a list. The ids of `allow` and `exclude` come in slots."""

    where: str = ""
    min_ratings: int = 0
    allow: bool = False
    exclude: bool = False

    def __bool__(self) -> bool:
        return self != Filters()


def scores(s: Any) -> str:
    """The step with the model's final scores."""
    return "adjusted_scores" if s.trend or repeat_bonus(s) else s.family.scores(s)


def repeat_bonus(s: Any) -> float:
    follows = s.repeats and not s.predicts and REPEAT_WEIGHT in s.family.settings
    return s.repeat_weight if follows else 0.0


def cap(s: Any) -> tuple[str, int]:
    """The column and the number of `max_per`; without it, 0."""
    column, most = next(iter(assignments(s.max_per).items()), ("", 0))
    return column, int(most)


def steps(s: Any, filters: Filters) -> dict[str, Step]:
    column, most = cap(s)
    fallback = FAMILIES.get(s.fallback)
    scored = {"scores": scores(s), "fallback_scores": fallback.filling if fallback else ""}
    final = {"filtered": bool(filters), "cap": most}
    personal = {"fallback_last": s.fallback != "none", "marked": s.fallback != "none"}
    blended = personal | {"fallback_last": False, "is_rating": False}
    inner = {"filtered": False, "cap": 0}
    unmarked = {"fallback_last": False, "marked": False, "is_rating": False}

    def ranks(listed: str, **values: Any) -> Step:
        return Step("lists/ranks", {"is_rating": s.predicts} | values, {"listed": listed})

    def recommendations(ranked: str) -> Step:
        return Step("lists/recommendations", personal, {"ranks": ranked})

    def matching(condition: str) -> Step:
        return Step("lists/matching_items", {"condition": Sql(condition)})

    allowed = vars(filters) | {"allowed_ids": slot("allow"), "excluded_ids": slot("exclude")}
    bonus = {"bonus": repeat_bonus(s)}
    return {
        "adjusted_scores": Step("lists/adjusted_scores", bonus, {"scores": s.family.scores(s)}),
        # A strong trend would bury what people buy again and again.
        "item_trends": Step(
            "shared/item_trends", {"power": s.trend / (4 if bonus["bonus"] else 1)}
        ),
        "predictions": Step("lists/predictions", {}, scored),
        "repeatable_items": matching(s.repeats_where),
        "matching_items": matching(filters.where),
        "allowed_items": Step("lists/allowed_items", allowed),
        "item_groups": Step("lists/item_groups", {"column": identifier(column)}),
        "listable_items": Step("lists/listable_items", personal, {"scores": "predictions"}),
        "list_ranks": ranks("listable_items", **personal, **final),
        "personal_ranks": ranks("listable_items", **personal, **inner),
        "popular_items": Step("lists/listable_items", unmarked, {"scores": "count_scores"}),
        "popular_ranks": ranks("popular_items", **unmarked, **inner),
        "blended_scores": Step("lists/blended_scores", personal),
        "blended_ranks": ranks("blended_scores", **blended, **final),
        "recommendations": recommendations("blended_ranks" if s.blend else "list_ranks"),
        "blended_recommendations": recommendations("blended_ranks"),
    }
