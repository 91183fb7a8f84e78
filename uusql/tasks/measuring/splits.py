"""Splits ratings into a training part and a held-out part."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from typing import NamedTuple

from uusql.core.errors import UsageError, UusqlError
from uusql.engines.session import Session
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.ingest.lists import pairs_query
from uusql.ingest.options import ReadOptions
from uusql.ingest.ratings import read_ratings
from uusql.ingest.sources import Reader, Source
from uusql.store.database import Database

_KINDS = ("folds", "holdout", "last", "split_at", "test")


class Fold(NamedTuple):
    training: Sql
    test: Sql
    """With the columns of sql/evaluate/held_out.sql."""
    test_has_ratings: bool = True


@dataclass(frozen=True)
class Split:
    """At most one way to hold ratings out."""

    folds: int | None = None
    holdout: float | None = None
    last: int | None = None
    split_at: str | date | None = None
    test: Source | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.given) > 1:
            options = " and ".join("--" + kind.replace("_", "-") for kind in self.given)
            raise UsageError(f"{options} make no sense together; choose one way to split")
        if self.folds is not None and not 2 <= self.folds <= 100:
            raise UsageError(f"--folds must be from 2 to 100, not {self.folds}")
        if self.holdout is not None and not 0 < self.holdout < 1:
            raise UsageError(f"--holdout must be a share between 0 and 1, not {self.holdout}")
        if self.last is not None and self.last < 1:
            raise UsageError(f"--last must be 1 or more, not {self.last}")

    @property
    def given(self) -> list[str]:
        return [kind for kind in _KINDS if getattr(self, kind) is not None]

    def __str__(self) -> str:
        if self.test is not None:
            return "the given test ratings"
        if self.split_at is not None:
            return f"the ratings from {self.split_at} on"
        if self.last is not None:
            return f"each user's last {self.last}"
        way = f"{self.folds} folds" if self.folds else f"a random {self.holdout:.0%}"
        return f"{way}, seed {self.seed}"

    def parts(self, database: Database, ratings: Sql) -> Iterator[Fold]:
        """Each fold's tables last until the next is asked for."""
        with database.session() as session:
            if self.test is not None:
                test, has_ratings = self._read_test(database, session)
                yield _fold(session, ratings, test, str(self))._replace(
                    test_has_ratings=has_ratings
                )
                return
            by_time = self.last or self.split_at is not None
            if by_time and not session.value(f"SELECT count(rated_at) FROM {ratings}"):
                raise UusqlError(
                    "these ratings have no dates; split them with --folds or --holdout"
                )
            values = vars(self) | {"ratings": ratings, "date": self._moment()}
            split = session.scratch("split", render("evaluate/split", **values))
            for number in range(self.folds or 1):
                with database.session() as own:
                    test = render("evaluate/held_out", split=split, fold=number)
                    yield _fold(own, ratings, test, str(self))

    def inside(self, session: Session, training: Sql) -> "Split":
        """A like split of a training part, for choosing settings without seeing the test."""
        if self.split_at is not None:
            moment = session.value(f"SELECT quantile_disc(rated_at, 0.8) FROM {training}")
            return replace(self, split_at=moment)
        if self.test is not None:
            return Split(holdout=0.2, seed=self.seed + 1)
        return replace(self, seed=self.seed + 1)

    def _moment(self) -> str | None:
        if self.split_at is None:
            return None
        try:
            moment = datetime.fromisoformat(str(self.split_at))
        except ValueError:
            raise UsageError(
                f"--split-at takes a date like 2015-06-30, not {self.split_at!r}"
            ) from None
        return str(moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment)

    def _read_test(self, database: Database, session: Session) -> tuple[Sql, bool]:
        with Reader(database, session) as reader:
            events = read_ratings(reader, self.test, ReadOptions())
            latest = render("store/latest_events", events=Sql(f"({events.query(numbered=True)})"))
            counting = Sql(f"SELECT * FROM ({latest}) WHERE rating IS NOT NULL")
            table = session.scratch("given", pairs_query(events, database.meta.facts, counting))
        return Sql(f"SELECT * FROM {table}"), "rating" in events.chosen


def _fold(session: Session, ratings: Sql, held_out: Sql, label: str) -> Fold:
    test = session.scratch("test", held_out)
    training = session.scratch("training", render("evaluate/training", ratings=ratings, test=test))
    for table, part in ((test, "to test on"), (training, "to train on")):
        if not session.value(f"SELECT count(*) FROM {table}"):
            raise UusqlError(f"holding out {label} leaves no ratings {part}; split another way")
    return Fold(training, test)
