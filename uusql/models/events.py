"""The steps from events to ratings and strengths, which every family can read."""

from typing import Any

from uusql.graph.steps import Step
from uusql.models.family import Goal
from uusql.models.setting import (
    Need,
    Setting,
    assignments,
    days,
    parse_duration,
    parse_weights,
)

RANKS_ONLY = Need("needs_ranking_model", lambda s: not s.predicts)
_EVENTS: dict[str, Any] = {"needs": (RANKS_ONLY,), "panel": "Events"}

EVENT_WEIGHTS = Setting(
    "event_weights",
    "none",
    "What each kind of event is worth, such as view=1,purchase=5. Other kinds count 1.",
    parse=parse_weights,
    form="KIND=N,...",
    **_EVENTS,
)
HALF_LIFE = Setting(
    "half_life",
    "none",
    "An event this much older than the newest counts half, such as 180d, 12h, 4w or 1y.",
    parse=parse_duration,
    form="AGE",
    **_EVENTS,
)
QUANTITY_POWER = Setting(
    "quantity_power", 0.0, "An event counts its quantity to this power.", within=(0, 2), **_EVENTS
)
RECENCY = Setting(
    "recency",
    0.0,
    "An event counts its rank to minus this power, where rank 1 is the user's latest moment.",
    within=(0, 4),
    **_EVENTS,
)
TREND = Setting("trend", 0.0, "Lifts the items that are in demand now.", within=(0, 4), **_EVENTS)
WEIGHTS = (EVENT_WEIGHTS, HALF_LIFE, QUANTITY_POWER)
STRENGTHS = (*WEIGHTS, RECENCY)
TIMELY = {"recency": 0.5, "trend": 1.5}
"""What serves lists best where events have dates."""


def candidates(goal: Goal) -> list[dict[str, Any]]:
    """A start for `tune`, and the changes to it that concern time."""
    if not goal.dated:
        return [{}]
    trends = ({"trend": trend} for trend in (0, 0.75, 2.5))
    return [TIMELY, *({"recency": recency} for recency in (0, 0.25, 0.75)), *trends]


def weighs_events(s: Any) -> bool:
    return any(getattr(s, each.name) != each.default for each in STRENGTHS)


def steps(s: Any) -> dict[str, Step]:
    weights = {
        "kinds": assignments(s.event_weights),
        "half_life_days": None if s.half_life == "none" else days(s.half_life),
    }
    names = (
        "counted_events",
        "current_ratings",
        "event_times",
        "pair_strengths",
        "known_users",
        "item_popularity",
        "item_titles",
        "item_activity",
        "item_demand",
        "user_item_pairs",
        "rating_summary",
        "rating_scale",
        "rating_unit",
    )
    return {name: Step(f"shared/{name}") for name in names} | {
        "weighted_events": Step("shared/weighted_events", weights),
        "order_items": Step("orders/order_items"),
        "item_orders": Step("orders/item_orders"),
        "bought_together": Step("orders/bought_together"),
    }
