"""Adds events that callers give as values: one rating, or many callers' events in one commit."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from uusql.core.errors import UsageError, UusqlError
from uusql.core.facts import EVENT_COLUMNS, Facts
from uusql.core.ids import as_stored, is_integer
from uusql.core.wording import Note
from uusql.engines.session import Session
from uusql.graph.quoting import rows_of
from uusql.graph.render import render
from uusql.store import log, ratings, receipts, tables
from uusql.store.database import Database
from uusql.store.meta import Meta

_CLOCK_SKEW = timedelta(minutes=5)
_KEYS_BETWEEN_CLEANINGS = 1000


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


@dataclass
class Post:
    """One caller's events, which are stored together or not at all, and what came of them."""

    events: Sequence[Event]
    key: str | None = None
    """A second post with this key adds nothing."""
    may_retype: bool = False
    """Whether an id that is no integer may turn a column of integers into text."""
    is_repeat: bool = False
    notes: list[str] = field(default_factory=list)
    error: UusqlError | None = None
    faulty: int | None = None
    """The index of the event that the error is about."""


def rate(database: Database, user: str, item: str, rating: float | None) -> list[str]:
    (stored,) = as_stored([item], database.meta.facts.text_items)
    with database.session() as session:
        is_known = session.value(render("store/is_known", item=stored))
    notes = _record_one(database, Event(user, item, rating))
    return notes if is_known else [*notes, Note("new_item", item=item)]


def unrate(database: Database, user: str, item: str) -> None:
    if not (user and item):
        raise UsageError("empty_id")
    facts = database.meta.facts
    pair = {
        "user": as_stored([user], facts.text_users)[0],
        "item": as_stored([item], facts.text_items)[0],
    }
    with database.session() as session:
        if not session.value(render("store/is_rated", facts=facts, **pair)):
            raise UusqlError("not_rated", user=user, item=item)
    _record_one(database, Event(user, item, takes_back=True))


def _record_one(database: Database, event: Event) -> list[str]:
    post = Post([event], may_retype=True)
    Recorder(database).record([post])
    if post.error:
        raise post.error
    return post.notes


class _NothingNewError(Exception):
    """Ends a transaction that has nothing to commit."""


class Recorder:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._keys_until_cleaning = 0

    def record(self, posts: Sequence[Post]) -> None:
        """Store the good posts with one commit, and give each of the others its error."""
        try:
            self._database.change(
                lambda session, old: self._change(session, old or self._database.meta, posts),
                ("ratings",),
                small=True,
            )
        except _NothingNewError:
            pass
        except UusqlError as error:
            self._keys_until_cleaning = 0  # the table of receipts may have been rolled back
            if len(posts) == 1:
                posts[0].error = error
                return
            for post in posts:  # a constraint of the user's own, say, which only one of them breaks
                self.record([post])

    def _change(self, session: Session, old: Meta, posts: Sequence[Post]) -> Meta:
        future = set(session.rows(render("store/future_rows")))
        for post in posts:
            post.is_repeat, post.notes, post.error, post.faulty = False, [], None, None
            for index, event in enumerate(post.events):
                post.error = self._fault(event, old.facts, post) or _overruled(event, old, future)
                if post.error:
                    post.faulty = index
                    break
        self._take_receipts(session, [post for post in posts if post.key and not post.error])
        new = [post for post in posts if not (post.error or post.is_repeat)]
        events = [event for post in new for event in post.events]
        if not events:
            self._keys_until_cleaning = 0
            raise _NothingNewError

        facts = _widened(old.facts, events)
        if facts != old.facts:
            tables.reshape(session, facts)
        for post in new:
            post.notes += old.facts.type_changes(facts)
        rows = (_row(event, facts, position) for position, event in enumerate(events))
        columns = (*Event._fields[:-1], "position")
        query = render("store/given_events", facts=facts, rows=rows_of(columns, rows))
        if not facts.has_ratings:
            log.add(session, query, facts.event_columns)
            return replace(old, facts=facts)
        if not facts.scale:
            _tell_of_wider_scale(session, new)
        return replace(old, facts=facts, checksum=ratings.merge(session, query, old.checksum)[1])

    def _take_receipts(self, session: Session, posts: Sequence[Post]) -> None:
        if not posts:
            return
        if self._keys_until_cleaning <= 0:
            receipts.prepare(session)
            receipts.forget_oldest(session)
            self._keys_until_cleaning = _KEYS_BETWEEN_CLEANINGS
        self._keys_until_cleaning -= len(posts)
        keys = [receipts.hashed(post.key or "") for post in posts]
        stored, new = receipts.find(session, keys), {}
        for key, post in zip(keys, posts, strict=True):
            content = receipts.hashed(repr([tuple(map(str, event)) for event in post.events]))
            if key not in stored:
                stored[key] = new[key] = content
            elif stored[key] == content:
                post.is_repeat = True
            else:
                post.error = UsageError("key_used_again", key=post.key)
        if new:
            receipts.add(session, new)

    def _fault(self, event: Event, facts: Facts, post: Post) -> UusqlError | None:
        """Each error has the `column` that it is about."""
        ids = [
            ("user_id", event.user_id, facts.text_users),
            ("item_id", event.item_id, facts.text_items),
        ]
        for column, text, is_text in ids:
            if text == "":
                return UsageError("empty_id", column=column)
            if text and not (is_text or post.may_retype or is_integer(text)):
                return UsageError("id_not_integer", column=column, value=text)
        if event.rated_at and event.rated_at > datetime.now(UTC).replace(tzinfo=None) + _CLOCK_SKEW:
            return UsageError("event_in_future", column="rated_at", value=event.rated_at)
        if not facts.has_ratings:
            if event.rating not in (None, 1):
                return UsageError("rating_for_log", column="rating", db=self._database.label)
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


def _overruled(event: Event, meta: Meta, future: set[tuple[object, ...]]) -> UusqlError | None:
    """In a log, only events and rows that take them back overrule each other."""
    kinds = (True, False) if meta.facts.has_ratings else (not event.takes_back,)
    if any((event.user_id, event.item_id, takes_back) in future for takes_back in kinds):
        pair = {"user": event.user_id, "item": event.item_id}
        return UusqlError("dated_in_future", column="item_id", **pair)
    return None


def _widened(facts: Facts, events: Sequence[Event]) -> Facts:
    """With the id types and the columns that the events need."""
    given = {c for c in EVENT_COLUMNS for event in events if getattr(event, c) is not None}
    return replace(
        facts,
        text_users=facts.text_users or not all(is_integer(e.user_id or "0") for e in events),
        text_items=facts.text_items or not all(is_integer(e.item_id) for e in events),
        event_columns=tuple(c for c in EVENT_COLUMNS if c in given or c in facts.event_columns),
    )


def _row(event: Event, facts: Facts, position: int) -> tuple[object, ...]:
    rating = None if event.takes_back else float(event.rating or 0) if facts.has_ratings else 1.0
    time = event.rated_at and str(event.rated_at)
    details = (event.quantity, event.order_id, event.event)
    return event.user_id, event.item_id, rating, time, *details, position


def _tell_of_wider_scale(session: Session, posts: Sequence[Post]) -> None:
    """It is allowed, but more often a slip."""
    low, high = session.rows("SELECT min(rating), max(rating) FROM ratings")[0]
    for post in posts if low is not None else ():
        given = [event.rating for event in post.events if event.rating is not None]
        if outside := [rating for rating in given if not low <= rating <= high]:
            post.notes.append(Note("widens_scale", rating=outside[0], low=low, high=high))
