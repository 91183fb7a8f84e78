"""An event that a caller gives as values, and what may be wrong with it."""

import math
from datetime import datetime, timedelta
from typing import NamedTuple

from uusql.core.errors import UsageError, UusqlError
from uusql.core.facts import EVENT_COLUMNS, Facts
from uusql.core.ids import is_integer
from uusql.store.ratings import SeenScale

Future = set[tuple[object, ...]]
"""The rows of sql/store/future_rows.sql."""
_CLOCK_SKEW = timedelta(minutes=5)
_RATINGS_THAT_SHOW_A_SCALE = 100


class Event(NamedTuple):
    user_id: str | None
    """None for a guest."""
    item_id: str
    rating: float | None = None
    rated_at: datetime | None = None
    """In UTC, without a zone. None is now."""
    quantity: float | None = None
    order_id: str | None = None
    event: str | None = None
    takes_back: bool = False


def fault(
    event: Event, facts: Facts, now: datetime, label: str, *, may_retype: bool
) -> UusqlError | None:
    """Each error has the `column` that it is about."""
    ids = [
        ("user_id", event.user_id, facts.text_users),
        ("item_id", event.item_id, facts.text_items),
    ]
    for column, text, is_text in ids:
        if text == "":
            return UsageError("empty_id", column=column)
        if text and not (is_text or may_retype or is_integer(text)):
            return UsageError("id_not_integer", column=column, value=text)
    if event.rated_at and event.rated_at > now + _CLOCK_SKEW:
        return UsageError("event_in_future", column="rated_at", value=event.rated_at)
    if not facts.has_ratings:
        if event.rating not in (None, 1):
            return UsageError("rating_for_log", column="rating", db=label)
        return None
    if event.user_id is None:
        return UsageError("rating_by_guest", column="user_id")
    if given := [column for column in EVENT_COLUMNS if getattr(event, column) is not None]:
        return UsageError("column_of_logs", column=given[0])
    return None if event.takes_back else _rating_fault(event.rating, facts)


def _rating_fault(rating: float | None, facts: Facts) -> UusqlError | None:
    if rating is None or not math.isfinite(rating):
        return UsageError("rating_not_finite", column="rating", rating=rating)
    low, high = facts.scale or (rating, rating)
    if not low <= rating <= high:
        return UsageError("rating_off_scale", column="rating", rating=rating, low=low, high=high)
    return None


def overruled(event: Event, facts: Facts, future: Future) -> UusqlError | None:
    """In a log, only events and rows that take them back overrule each other."""
    kinds = (True, False) if facts.has_ratings else (not event.takes_back,)
    if any((event.user_id, event.item_id, takes_back) in future for takes_back in kinds):
        pair = {"user": event.user_id, "item": event.item_id}
        return UusqlError("dated_in_future", column="item_id", **pair)
    return None


def off_seen_scale(event: Event, seen: SeenScale | None) -> UusqlError | None:
    """Nobody reads a program's notes, and one stray rating would move every user's scale."""
    if not seen or seen.ratings < _RATINGS_THAT_SHOW_A_SCALE or event.rating is None:
        return None
    if seen.low <= event.rating <= seen.high:
        return None
    ends = {"low": seen.low, "high": seen.high}
    return UsageError("rating_off_seen_scale", column="rating", rating=event.rating, **ends)
