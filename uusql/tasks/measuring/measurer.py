"""Measures several entries on the same folds, user by user."""

import math
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from uusql.core.errors import UsageError, UusqlError
from uusql.core.progress import Progress
from uusql.core.wording import Note
from uusql.engines.engine import Frame, Pile
from uusql.graph.quoting import Sql, listed
from uusql.graph.render import render
from uusql.models.settings import Settings
from uusql.plans.batches import rows_per_list
from uusql.plans.stages import Stage
from uusql.tasks import checks
from uusql.tasks.answers import lists_in_blocks, pairs_in_blocks
from uusql.tasks.dataset import Dataset
from uusql.tasks.measuring.entries import Entry, GivenLists, Model
from uusql.tasks.measuring.leaks import check_leaks
from uusql.tasks.measuring.metrics import ERRORS, LISTS, LOWER_IS_BETTER, Estimate
from uusql.tasks.measuring.splits import Fold, Readers, Split, query
from uusql.tasks.request import Request

ROWS_BEFORE_SAMPLING = 2 * 10**9
_FEWEST_SAMPLED = 500

Estimates = defaultdict[tuple[int, int, str], Estimate]
"""By the entry's place, the cutoff and the metric."""


@dataclass(frozen=True)
class Exam:
    """A fold, with what every entry is measured against."""

    number: int
    label: str
    fold: Fold
    test: Sql
    """That of the sampled users."""
    users: int
    relevant: Sql | None
    catalog: Sql | None


@dataclass
class Measurer:
    readers: Readers
    metrics: Sequence[str]
    cutoffs: Sequence[int]
    relevant_from: float | None
    max_users: int | None
    """For each fold. None decides by what the models cost, and 0 takes all."""
    progress: Progress
    notes: dict[str, Note] = field(default_factory=dict)
    """The first of each kind."""

    def __post_init__(self) -> None:
        if self.max_users is not None and self.max_users < 0:
            raise UsageError("negative", name="max_users", value=self.max_users)
        if self.relevant_from is not None and not math.isfinite(self.relevant_from):
            raise UsageError("not_a_rating", value=self.relevant_from)

    @property
    def has_errors(self) -> bool:
        return bool(set(ERRORS) & set(self.metrics))

    @property
    def has_lists(self) -> bool:
        return bool(set(LISTS) & set(self.metrics))

    def note(self, *notes: Note) -> None:
        for note in notes:
            self.notes.setdefault(note.code, note)

    @contextmanager
    def exam(
        self, dataset: Dataset, split: Split, number: int, models: Sequence[Settings], label: str
    ) -> Iterator[Exam]:
        """The costliest of the models decides how many users are measured."""
        with split.fold(dataset, self.readers, number) as fold:
            if self.has_errors and not fold.test_has_ratings:
                raise UusqlError("test_without_ratings")
            rules = list_rules(models)
            checks.check_conditions(fold.training, rules)
            test, users = self._sampled(fold, models, split.seed)
            relevant = catalog = None
            if self.has_lists:
                self._note_rules(fold, split, models)
                relevant = self._relevant(fold, test, rules)
                catalog = fold.session.scratch("catalog", query(fold.training, "evaluate/catalog"))
            label += f", fold {number + 1} of {split.count}" * (split.count > 1)
            yield Exam(number + 1, label, fold, test, users, relevant, catalog)

    def exams(
        self, dataset: Dataset, split: Split, models: Sequence[Settings], label: str
    ) -> Generator[Exam, None, None]:
        """Each lasts until the next is asked for."""
        for number in range(split.count):
            with self.exam(dataset, split, number, models, label) as exam:
                yield exam

    @contextmanager
    def scores(
        self, exams: Iterable[Exam], entries: Sequence[Entry], stand_in: Model | None = None
    ) -> Iterator[Sql]:
        """A table of each user's totals. `stand_in` predicts where an entry does not."""
        with self.readers() as reader:
            session, table = reader.session, None
            for exam in exams:
                for rows in self._totals(exam, entries, stand_in):
                    rows = Sql(
                        f"SELECT {exam.number} AS fold, * FROM ({rows}) "
                        f"WHERE metric IN {listed(self.metrics)} AND entry < {len(entries)}"
                    )
                    if table:
                        session.rows(f"INSERT INTO {table} {rows}")
                    table = table or session.scratch("scores", rows)
            assert table
            yield table

    def estimates(self, scores: Sql) -> Estimates:
        summary = render("evaluate/summary", scores=scores, lower_is_better=listed(LOWER_IS_BETTER))
        with self.readers() as reader:
            rows = reader.session.rows(summary)
        return defaultdict(Estimate, {row[:3]: Estimate(*row[3:]) for row in rows})

    def _sampled(self, fold: Fold, models: Sequence[Settings], seed: int) -> tuple[Sql, int]:
        most = self.max_users
        if most is None:
            shape = fold.training.shape
            # Users share the items' similarities, so none costs more than a pass over the ratings.
            cost = min(shape.ratings, max(1, *(rows_per_list(each, shape) for each in models)))
            most = max(_FEWEST_SAMPLED, int(ROWS_BEFORE_SAMPLING / cost))
        if not most or fold.users <= most:
            return fold.test, fold.users
        self.note(Note("sampled_users", most=most, users=fold.users, seed=seed))
        sample = render("evaluate/sampled", test=fold.test, most=most, seed=seed)
        return fold.session.scratch("sampled", sample), most

    def _note_rules(self, fold: Fold, split: Split, models: Sequence[Settings]) -> None:
        if fold.newcomers and any(each.needs_history for each in models):
            self.note(Note("newcomers_held_out", newcomers=fold.newcomers, users=fold.users))
        if not list_rules(models).repeats:
            return
        self.note(Note("repeats_never_held_out" if split.is_random else "repeats_are_hits"))
        if not all(each.repeats for each in models):
            self.note(Note("some_do_not_repeat"))

    def _relevant(self, fold: Fold, test: Sql, rules: Settings) -> Sql:
        values = {"test": test, "relevant_from": self.relevant_from}
        relevant = query(fold.training, "evaluate/relevant", rules, **values)
        relevant = fold.session.scratch("relevant", relevant)
        if fold.session.value(f"SELECT count(*) FROM {relevant}"):
            return relevant
        highest = fold.session.value(f"SELECT max(rating) FROM {test}")
        if self.relevant_from is not None and highest < self.relevant_from:
            raise UusqlError("nothing_reaches", value=self.relevant_from)
        raise UusqlError("only_repeats_held_out")

    def _totals(
        self, exam: Exam, entries: Sequence[Entry], stand_in: Model | None
    ) -> Iterator[Sql]:
        """Queries, each of which must run before the next is asked for."""
        models = [(i, e) for i, e in enumerate([*entries, stand_in]) if isinstance(e, Model)]
        for _, model in models:
            self.note(*check_leaks(self._request(exam, model).dataset, model.settings))
        if self.has_errors:
            with _pile(exam, "predicted") as predicted:
                for place, model in models:
                    if model.settings.predicts:
                        plan = pairs_in_blocks(self._request(exam, model), exam.test)
                        columns = f"{place} AS entry, position, prediction"
                        self._fill(predicted, columns, exam, model, plan, exam.test)
                values = {"test": exam.test, "cutoffs": self.cutoffs, "stand_in": len(entries)}
                yield render("evaluate/user_errors", predicted=predicted.table, **values)
        if self.has_lists:
            for place, entry in enumerate(entries):
                with self._lists(exam, entry) as lists:
                    values = {"lists": lists, "relevant": exam.relevant, "catalog": exam.catalog}
                    for n in self.cutoffs:
                        yield render("evaluate/user_lists", entry=place, n=n, **values)

    @contextmanager
    def _lists(self, exam: Exam, entry: Entry) -> Iterator[Sql | None]:
        users = Sql(f"({render('asked/pair_users', pairs=exam.relevant)}\n)")
        if isinstance(entry, GivenLists):
            lacking = f"SELECT count(*) FROM {users} ANTI JOIN {entry.table} USING (user_id)"
            if count := exam.fold.session.value(lacking):
                self.note(Note("users_without_lists", count=count, name=entry.name))
            yield entry.table
            return
        with _pile(exam, "lists") as lists:
            plan = lists_in_blocks(self._request(exam, entry), max(self.cutoffs), exam.users)
            self._fill(lists, "user_id, rank, item_id", exam, entry, plan, users)
            yield lists.table

    def _request(self, exam: Exam, model: Model) -> Request:
        dataset = exam.fold.training.with_formulas(model.formulas)
        return Request(dataset, model.settings, self.readers)

    def _fill(
        self, pile: Pile, columns: str, exam: Exam, model: Model, plan: Stage, asked: Sql
    ) -> None:
        def report(step: str, done: int, total: int) -> None:
            self.progress(f"{exam.label}, {model.name}: {step.lower()}", done, total)

        def add(frame: Frame, _: int, rows: Sql) -> None:
            pile.add(frame, f"SELECT {columns} FROM ({rows})")

        with exam.fold.training.run({"asked": asked}, report) as run:
            run.deliver(plan, add)


def list_rules(models: Sequence[Settings]) -> Settings:
    """All are measured against the same items, so if one model may repeat, repeats count."""
    return next((each for each in models if each.repeats), models[0])


@contextmanager
def _pile(exam: Exam, name: str) -> Iterator[Pile]:
    engine = exam.fold.training.engine
    pile = engine.pile(name)
    try:
        yield pile
    finally:
        with engine.frame() as frame:
            pile.drop(frame)
