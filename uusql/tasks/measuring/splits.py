"""Splits events into a training part and a held-out part."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import Any

from uusql.core.errors import UsageError, UusqlError
from uusql.core.facts import RATING_COLUMNS
from uusql.core.wording import Note
from uusql.engines.session import Session
from uusql.engines.shelf import Shelf
from uusql.graph.compose import compose
from uusql.graph.quoting import Sql
from uusql.graph.relation import table
from uusql.graph.render import render
from uusql.ingest.lists import pairs_query
from uusql.ingest.options import ReadOptions
from uusql.ingest.ratings import read_ratings
from uusql.ingest.sources import Reader, Source
from uusql.models.settings import Settings
from uusql.tasks.checks import is_dated
from uusql.tasks.dataset import Dataset, Memo

Readers = Callable[[], AbstractContextManager[Reader]]
Dates = str | date | Sequence[str | date]

_KINDS = ("folds", "holdout", "last", "split_at", "rolling", "test")
_MOST_FOLDS = 100
# So that a single period is the latest fifth.
_PERIODS_BEFORE = 4


@dataclass(frozen=True)
class Fold:
    training: Dataset
    test: Sql
    """With the columns of sql/evaluate/held_out.sql."""
    session: Session
    """Its scratch tables end with the fold."""
    test_has_ratings: bool
    users: int
    newcomers: int
    """Those of the held-out users who are not in the training part."""


@dataclass(frozen=True)
class Split:
    """At most one way to hold events out."""

    folds: int | None = None
    holdout: float | None = None
    last: int | None = None
    split_at: Dates | None = None
    rolling: int | None = None
    test: Source | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.given) > 1:
            raise UsageError("two_splits", name=self.given[0], other=self.given[1])
        for name, low, high in (
            ("folds", 2, _MOST_FOLDS),
            ("rolling", 1, _MOST_FOLDS),
            ("last", 1, 10**9),
        ):
            value = getattr(self, name)
            if value is not None and value not in range(low, high + 1):
                raise UsageError(
                    "not_a_whole_number_within", name=name, low=low, high=high, value=value
                )
        if self.holdout is not None and not 0 < self.holdout < 1:
            raise UsageError("not_a_share", value=self.holdout)
        if self.split_at is not None and not 1 <= len(self.dates) <= _MOST_FOLDS:
            raise UsageError("too_many_dates", most=_MOST_FOLDS)

    @property
    def given(self) -> list[str]:
        return [kind for kind in _KINDS if getattr(self, kind) is not None]

    @property
    def is_random(self) -> bool:
        return bool(self.folds or self.holdout)

    @property
    def count(self) -> int:
        return self.folds or len(self.dates) or 1

    @property
    def dates(self) -> list[str]:
        given = self.split_at.split(",") if isinstance(self.split_at, str) else self.split_at
        if given is None:
            return []
        return sorted(set(map(_moment, given if isinstance(given, Sequence) else [given])))

    @property
    def note(self) -> Note:
        if self.test is not None:
            return Note("split_test")
        if dates := self.dates:
            return Note("split_periods" if dates[1:] else "split_date", dates=dates)
        if self.last:
            return Note("split_last", last=self.last)
        return Note("split_folds" if self.folds else "split_share", **vars(self))

    def settled(self, dataset: Dataset) -> "Split":
        """Checked against the data, and with the dates of its periods."""
        if (self.last or self.rolling or self.dates) and not is_dated(dataset):
            raise UusqlError("no_dates_to_split")
        if not self.rolling:
            return self
        if len(starts := _period_starts(dataset, self.rolling)) < self.rolling:
            raise UusqlError("too_few_moments", rolling=self.rolling)
        return replace(self, rolling=None, split_at=starts)

    def by_time(self, dataset: Dataset) -> "Split | None":
        """The split by time that suits the data, if there is one."""
        if not (starts := _period_starts(dataset, 1)):
            return None
        if dataset.ask("evaluate/returning", start=starts[0])[0].share >= 1 / 2:
            return replace(self, split_at=starts)
        # Where people come once and leave, a date would hold out little but newcomers.
        shape = dataset.shape
        return replace(self, last=max(1, min(5, shape.ratings // shape.users // 5)))

    @contextmanager
    def fold(self, dataset: Dataset, readers: Readers, number: int) -> Iterator[Fold]:
        """One of `count` folds of a settled split."""
        with readers() as reader:
            session, has_ratings = reader.session, True
            if self.test is not None:
                held_out, has_ratings = _read_test(reader, self.test, dataset)
            else:
                rows = self._held_out(dataset, number)
                held_out = render("evaluate/held_out", rows=Sql(f"({rows}\n)"))
            test = session.scratch("test", held_out)
            if not session.value(f"SELECT count(*) FROM {test}"):
                raise UusqlError("nothing_to_test", split=self.note)
            events = session.scratch("training", self._training(dataset, test, number))
            with closing(_dataset_of(dataset, session, events)) as training:
                trained, users, newcomers = training.ask("evaluate/user_counts", test=test)[0]
                if not trained:
                    raise UusqlError("nothing_to_train_on", split=self.note)
                yield Fold(training, test, session, has_ratings, users, newcomers)

    def _held_out(self, dataset: Dataset, number: int) -> str:
        if dates := self.dates:
            start, end = [*dates, None][number : number + 2]
            return query(dataset, "evaluate/period", start=start, end=end)
        ways = {name: getattr(self, name) for name in ("folds", "holdout", "last", "seed")}
        return f"FROM ({query(dataset, 'evaluate/split', **ways)}) WHERE fold = {number}"

    def _training(self, dataset: Dataset, test: Sql, number: int) -> Sql:
        if self.dates:
            return query(dataset, "evaluate/training/before", start=self.dates[number])
        if self.last:
            return query(dataset, "evaluate/training/before_last", test=test)
        keeps_past = self.test is not None and not dataset.facts.has_ratings
        return query(dataset, "evaluate/training/other_pairs", test=test, keeps_past=keeps_past)


def query(
    dataset: Dataset, template: str, settings: Settings | None = None, /, **values: Any
) -> Sql:
    """A template as one statement, with the steps that it reads."""
    graph = dataset.unfitted_graph(settings or dataset.default_settings)
    return compose(graph.template(template, **values), prefix="uusql_")


def _moment(given: object) -> str:
    try:
        moment = datetime.fromisoformat(str(given).strip())
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        raise UsageError("not_a_date", value=given) from None
    return str(moment).removesuffix(" 00:00:00")


def _period_starts(dataset: Dataset, periods: int) -> list[str]:
    parts = _PERIODS_BEFORE + periods
    shares = [part / parts for part in range(_PERIODS_BEFORE, parts)]
    return [str(row.moment) for row in dataset.ask("evaluate/period_starts", shares=shares)]


def _read_test(reader: Reader, source: Source, dataset: Dataset) -> tuple[Sql, bool]:
    is_log = None if dataset.facts.has_ratings else True
    events = read_ratings(reader, source, ReadOptions(), is_log)
    read = reader.session.scratch("given", events.query())
    counted = render("evaluate/given_pairs", facts=events.facts, events=read)
    given = reader.session.scratch("given", counted)
    pairs = pairs_query(events, dataset.facts, Sql(f"FROM {given}"))
    dated = f"SELECT pairs.*, rated_at FROM ({pairs}) AS pairs JOIN {given} USING (position)"
    return Sql(dated), "rating" in events.chosen


def _dataset_of(whole: Dataset, session: Session, events: Sql) -> Dataset:
    """What a database would be that had been given only these events. It has no stored weights."""
    tables = {"items": whole.tables["items"], "all_events": table("all_events", events)}
    rows = events
    if whole.facts.has_ratings:
        if session.value(f"SELECT count(*) > count(DISTINCT (user_id, item_id)) FROM {events}"):
            rows = session.scratch("latest", render("store/latest_events", events=events))
        current = f"(SELECT * EXCLUDE (position) FROM {rows} WHERE rating IS NOT NULL)"
        tables["current_ratings"] = table("current_ratings", current)
    stored = f"(SELECT * EXCLUDE (position) FROM {rows})"
    tables["ratings"] = table("ratings", stored, columns=RATING_COLUMNS)
    return replace(whole, tables=tables, weights=None, shelf=Shelf(), memo=Memo())
