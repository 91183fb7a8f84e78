"""Adds events that callers give as values: one rating, or many callers' events in one commit."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime

from uusql.core.errors import UsageError, UusqlError
from uusql.core.facts import EVENT_COLUMNS, RATING_COLUMNS, Facts
from uusql.core.ids import as_stored, is_integer
from uusql.core.wording import Note
from uusql.core.writes import Write
from uusql.engines.session import Session
from uusql.graph.quoting import rows_of
from uusql.graph.render import render
from uusql.store import log, ratings, receipts, tables
from uusql.store.database import Database
from uusql.store.meta import Meta
from uusql.store.ratings import SeenScale
from uusql.tasks import given_events as given
from uusql.tasks.given_events import Event, Future

_KEYS_BETWEEN_CLEANINGS = 1000


@dataclass
class Post:
    """One caller's events, which are stored together or not at all, and what came of them."""

    events: Sequence[Event]
    key: str | None = None
    """A second post with this key adds nothing."""
    by_hand: bool = False
    """A person is told of likely slips, and may turn a column of integer ids into text."""
    is_repeat: bool = False
    notes: list[str] = field(default_factory=list)
    error: UusqlError | None = None
    faulty: int | None = None
    """The index of the event that the error is about."""


def rate(database: Database, user: str, item: str, rating: float | None) -> list[str]:
    return _record_one(database, Event(user, item, rating))


def unrate(database: Database, user: str, item: str) -> None:
    _record_one(database, Event(user, item, takes_back=True))


def _record_one(database: Database, event: Event) -> list[str]:
    post = Post([event], by_hand=True)
    Recorder(database).record([post])
    if post.error:
        raise post.error
    return post.notes


class _NothingNewError(Exception):
    """Ends a transaction that has nothing to commit."""


class Recorder:
    """It remembers what it has looked up, since a commit is small beside a statement's planning."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._keys_until_cleaning = 0
        self._no_future_at: int | None = None
        """A revision of the ratings in which no row is dated in the future."""

    def record(self, posts: Sequence[Post]) -> None:
        """Store the good posts with one commit, and give each of the others its error."""
        database = self._database
        future: Future = set()

        def change(session: Session, old: Meta | None) -> Meta:
            if self._no_future_at != database.revision("ratings"):
                future.update(session.rows(render("store/future_rows")))
            return self._change(session, old or stored, posts, future)

        with database.writing():
            stored = database.meta
            try:
                database.change(change, ("ratings",), small=_about(posts))
            except (_NothingNewError, UusqlError) as error:
                self._keys_until_cleaning = 0  # the table of receipts may have been rolled back
                if isinstance(error, UusqlError):
                    self._record_apart(posts, error)
            else:
                self._no_future_at = None if future else database.revision("ratings")

    def _record_apart(self, posts: Sequence[Post], error: UusqlError) -> None:
        """Only one of them may be at fault, as where it breaks a constraint of the user's own."""
        if len(posts) == 1:
            posts[0].error = error
        else:
            for post in posts:
                self.record([post])

    def _change(self, session: Session, old: Meta, posts: Sequence[Post], future: Future) -> Meta:
        now = datetime.now(UTC).replace(tzinfo=None)
        is_unstated = old.facts.has_ratings and not old.facts.scale
        seen = ratings.seen_scale(session) if is_unstated else None
        for post in posts:
            post.is_repeat, post.notes, post.error, post.faulty = False, [], None, None
            for index, event in enumerate(post.events):
                fault = given.fault(
                    event, old.facts, now, self._database.label, may_retype=post.by_hand
                )
                fault = fault or (None if post.by_hand else given.off_seen_scale(event, seen))
                if fault := fault or given.overruled(event, old.facts, future):
                    post.error, post.faulty = fault, index
                    break
        self._take_receipts(session, [post for post in posts if post.key and not post.error])
        new = [post for post in posts if not (post.error or post.is_repeat)]
        events = [event for post in new for event in post.events]
        if not events:
            raise _NothingNewError

        facts = _widened(old.facts, events)
        if facts != old.facts:
            tables.reshape(session, facts)
        for post in new:
            post.notes += old.facts.type_changes(facts)
            for event in post.events if post.by_hand else ():
                post.notes += _likely_slips(session, facts, event)
        rows = [_row(event, facts, now) for event in events]
        if not facts.has_ratings:
            log.add_values(session, rows, facts.event_columns)
            return replace(old, facts=facts)
        _tell_of_wider_scale(seen, new)
        numbered = rows_of(("position", *RATING_COLUMNS), ((i, *row) for i, row in enumerate(rows)))
        query = render("store/given_ratings", facts=facts, rows=numbered)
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


def _about(posts: Sequence[Post]) -> Write:
    events = [event for post in posts for event in post.events]
    users = frozenset(event.user_id for event in events if event.user_id is not None)
    return Write(users, frozenset(event.item_id for event in events))


def _widened(facts: Facts, events: Sequence[Event]) -> Facts:
    """With the id types and the columns that the events need."""
    brought = {c for c in EVENT_COLUMNS for event in events if getattr(event, c) is not None}
    return replace(
        facts,
        text_users=facts.text_users or not all(is_integer(e.user_id or "0") for e in events),
        text_items=facts.text_items or not all(is_integer(e.item_id) for e in events),
        event_columns=tuple(c for c in EVENT_COLUMNS if c in brought or c in facts.event_columns),
    )


def _row(event: Event, facts: Facts, now: datetime) -> tuple[object, ...]:
    rating = None if event.takes_back else float(event.rating or 0) if facts.has_ratings else 1.0
    time = min(event.rated_at or now, now)  # a caller's clock may run a little ahead
    details = (getattr(event, column) for column in facts.event_columns)
    return event.user_id, event.item_id, rating, str(time), *details


def _likely_slips(session: Session, facts: Facts, event: Event) -> list[Note]:
    """A new item is allowed. Taking back what was never given is not."""
    (user,) = as_stored([event.user_id or ""], facts.text_users)
    (item,) = as_stored([event.item_id], facts.text_items)
    if not event.takes_back:
        is_known = session.value(render("store/is_known", item=item))
        return [] if is_known else [Note("new_item", item=event.item_id)]
    if not session.value(render("store/is_rated", facts=facts, user=user, item=item)):
        raise UusqlError("not_rated", user=event.user_id, item=event.item_id)
    return []


def _tell_of_wider_scale(seen: SeenScale | None, posts: Sequence[Post]) -> None:
    """It is allowed, but more often a slip."""
    if not seen:
        return
    for post in posts:
        rated = [event.rating for event in post.events if event.rating is not None]
        if outside := [rating for rating in rated if not seen.low <= rating <= seen.high]:
            post.notes.append(Note("widens_scale", rating=outside[0], low=seen.low, high=seen.high))
