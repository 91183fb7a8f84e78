"""Changes to one rating, and to the stored settings."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from uusql.core.errors import UsageError, UusqlError
from uusql.core.ids import is_integer
from uusql.engines.session import Session
from uusql.graph.render import render
from uusql.settings import layered, resolve, setting_name
from uusql.store import tables
from uusql.store.database import Database
from uusql.store.meta import Meta


def rate(database: Database, user: str, item: str, rating: float | None) -> list[str]:
    meta = database.meta
    if not meta.has_ratings:
        if rating not in (None, 1):
            raise UsageError(f"{database.label} holds implicit feedback; leave the rating out")
        rating = 1
    elif rating is None or not math.isfinite(rating):
        raise UsageError(f"the rating must be a finite number, not {rating}")
    elif meta.facts.scale and not meta.facts.scale[0] <= rating <= meta.facts.scale[1]:
        low, high = meta.facts.scale
        raise UsageError(f"the rating {rating:g} lies outside the scale {low:g} to {high:g}")
    with database.session() as session:
        seen = render("store/seen", item=item, **vars(meta.facts))
        lowest, highest, item_is_known = session.rows(seen)[0]
    _record(database, user, item, float(rating))

    # Both are allowed, and both are more often slips.
    notes = [] if item_is_known else [f"item {item} is new to the database"]
    if (
        meta.has_ratings
        and not meta.facts.scale
        and lowest is not None
        and not lowest <= rating <= highest
    ):
        notes.append(f"{rating:g} widens the scale, which was {lowest:g} to {highest:g}")
    return notes


def unrate(database: Database, user: str, item: str) -> None:
    _record(database, user, item, None)


def _record(database: Database, user: str, item: str, rating: float | None) -> None:
    if not user or not item:
        raise UsageError("an id cannot be empty")

    def change(session: Session, _: Meta | None) -> Meta:
        old = database.meta
        facts = replace(
            old.facts,
            text_users=old.facts.text_users or not is_integer(user),
            text_items=old.facts.text_items or not is_integer(item),
        )
        tables.tidy(session, old)
        if facts != old.facts:
            tables.retype_ids(session, facts)
        tables.stage_incoming(
            session, render("store/one_event", user=user, item=item, rating=rating)
        )
        if rating is None and not session.value(render("store/is_rated")):
            raise UusqlError(f"user {user} has not rated item {item}")
        if not tables.merge_incoming(session):
            raise UusqlError(
                f"the stored rating of item {item} by user {user} is dated in the future, so it "
                "would still count; correct its rated_at with: uusql sql --write"
            )
        return replace(old, facts=facts, checksum=tables.checksum(session))

    database.change(change)


def configure(database: Database, options: Mapping[str, Any], reset: list[str] | None) -> None:
    """Store settings, after resetting those named in `reset`; an empty list resets them all."""
    meta = database.meta
    dropped = set(meta.stored_settings) if reset == [] else set(map(setting_name, reset or []))
    kept = {name: value for name, value in meta.stored_settings.items() if name not in dropped}
    resolve(kept, options, has_ratings=meta.has_ratings)
    stored = layered(kept, options)
    database.change(lambda session, _: replace(meta, stored_settings=stored))
