"""Changes to one rating."""

import math
from dataclasses import replace

from uusql.core.errors import UsageError, UusqlError
from uusql.core.facts import Facts
from uusql.core.ids import is_integer
from uusql.core.wording import Note
from uusql.engines.session import Session
from uusql.graph.render import render
from uusql.store import log, ratings, tables
from uusql.store.database import Database
from uusql.store.meta import Meta


def rate(database: Database, user: str, item: str, rating: float | None) -> list[str]:
    facts = database.meta.facts
    if not facts.has_ratings:
        if rating not in (None, 1):
            raise UsageError("rating_for_log", db=database.label)
        rating = 1
    elif rating is None or not math.isfinite(rating):
        raise UsageError("rating_not_finite", rating=rating)
    elif facts.scale and not facts.scale[0] <= rating <= facts.scale[1]:
        raise UsageError("rating_off_scale", rating=rating, low=facts.scale[0], high=facts.scale[1])
    return _record(database, user, item, float(rating))


def unrate(database: Database, user: str, item: str) -> None:
    _record(database, user, item, None)


def _record(database: Database, user: str, item: str, rating: float | None) -> list[str]:
    if not user or not item:
        raise UsageError("empty_id")
    notes: list[str] = []
    stored = database.meta

    def change(session: Session, old: Meta | None) -> Meta:
        old = old or stored
        facts = replace(
            old.facts,
            text_users=old.facts.text_users or not is_integer(user),
            text_items=old.facts.text_items or not is_integer(item),
        )
        if facts != old.facts:
            tables.reshape(session, facts)
            notes.extend(old.facts.type_changes(facts))
        values = {"facts": facts, "user": user, "item": item, "rating": rating}
        may_change, is_overruled = session.rows(render("store/pair_state", **values))[0]
        if not may_change:
            raise UusqlError("not_rated", user=user, item=item)
        if is_overruled:
            raise UusqlError("dated_in_future", user=user, item=item)
        if rating is not None:
            notes.extend(_likely_slips(session, facts, item, rating))
        event = render(
            "store/typed_events", facts=facts, events=render("store/one_event", **values)
        )
        if facts.has_ratings:
            return replace(
                old, facts=facts, checksum=ratings.merge(session, event, old.checksum)[1]
            )
        log.add(session, event)
        return replace(old, facts=facts)

    database.change(change, ("ratings",), small=True)
    return notes


def _likely_slips(session: Session, facts: Facts, item: str, rating: float) -> list[Note]:
    """Both are allowed, and both are more often slips."""
    is_known, is_within = session.rows(render("store/seen", facts=facts, item=item, rating=rating))[
        0
    ]
    notes = [] if is_known else [Note("new_item", item=item)]
    if facts.has_ratings and not (facts.scale or is_within):
        low, high = session.rows("SELECT min(rating), max(rating) FROM ratings")[0]
        if low is not None:
            notes.append(Note("widens_scale", rating=rating, low=low, high=high))
    return notes
