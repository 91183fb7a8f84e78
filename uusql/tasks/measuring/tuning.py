"""Tries settings on part of the events, and tests the winner on the rest."""

import math
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from typing import Any

from uusql.core import durations
from uusql.core.errors import UsageError, UusqlError
from uusql.core.result import Result
from uusql.core.wording import Note
from uusql.models.settings import Settings
from uusql.plans.batches import rows_per_list
from uusql.tasks.dataset import Dataset
from uusql.tasks.measuring import entries, plots
from uusql.tasks.measuring.entries import Model
from uusql.tasks.measuring.evaluation import Data
from uusql.tasks.measuring.grid import Grid, Options, shown
from uusql.tasks.measuring.measurer import ROWS_BEFORE_SAMPLING, Exam, Measurer, list_rules
from uusql.tasks.measuring.metrics import ERRORS, LOWER_IS_BETTER
from uusql.tasks.measuring.search import Search, Trial, kept
from uusql.tasks.measuring.splits import Split

BUDGET = 600
# A search takes a model for slow that would cost this many times the cheapest.
_MOST_DEARER = 4


class Trials(Result):
    """A row for each combination, best first, measured on the part that the search saw."""

    def plot(self, path: str | PathLike[str] | None = None, *, force: bool = False) -> Any:
        """The metric against the settings, as a matplotlib figure, which `path` also saves."""
        return plots.drawn(lambda: plots.tuning(self), path, force)


@dataclass
class Tuning:
    results: Trials
    metric: str
    best: dict[str, Any]
    """The winner's options."""
    unseen: float | None
    """The winner's metric on ratings that the search did not see."""
    unseen_before: float | None
    """The same for the stored settings, where they have this metric."""

    @property
    def verdict(self) -> Note:
        options = [Note("given_option", name=k, value=v) for k, v in self.best.items()]
        code = "best_settings" if self.unseen_before is None else "best_settings_and_stored"
        return Note(code, **vars(self), options=_spaced(options or [Note("as_stored")]))

    def plot(self, path: str | PathLike[str] | None = None, *, force: bool = False) -> Any:
        return self.results.plot(path, force=force)

    def _repr_html_(self) -> str:
        return replace(self.results, notes=[*self.results.notes, self.verdict])._repr_html_()


def seconds(budget: float | str) -> float:
    if length := durations.seconds(budget, ("", "s", "m", "h")):
        return length
    raise UsageError("not_a_budget", value=budget)


class _OutOfTimeError(Exception):
    pass


@dataclass
class Tuner:
    measurer: Measurer
    data: Data
    budget: float = math.inf
    tried: list[Trial] = field(default_factory=list)
    """The best first."""
    _values: dict[Settings, list[float | None]] = field(default_factory=dict)
    _started: float = field(default_factory=time.monotonic)
    _longest: float = 0

    def try_grid(self, split: Split, grid: Grid) -> Tuning:
        # Settings with the same similarities come together, so that those are computed once.
        models = sorted(grid.combinations, key=_similarities)
        trials = [(settings, grid.combinations[settings]) for settings in models]
        self.measurer.note(*grid.notes)
        by_time = self.data.follows_time(models)
        return self._tune(split, models, lambda _: trials, grid.varied, by_time=by_time)

    def search(self, split: Split, search: Search) -> Tuning:
        metric, starts = self.measurer.metrics[0], search.starts()
        if not starts:
            raise UsageError("nothing_to_try", metric=metric)
        trials = partial(self._searched, search, starts)
        tuning = self._tune(split, list(starts)[:1], trials, None, by_time=True)
        tuning.results.notes += [Note("tuned_for_errors")] * (metric in ERRORS)
        return tuning

    def _tune(
        self,
        split: Split,
        models: list[Settings],
        trials: Callable[[Exam], Iterable[Trial]],
        varied: list[str] | None,
        *,
        by_time: bool,
    ) -> Tuning:
        """`models` decide how many users are measured, and whether repeats count."""
        data, measurer = self.data, self.measurer

        def default(dataset: Dataset, seed: int) -> Split:
            timed = Split(seed=seed).by_time(dataset) if by_time else None
            return timed or Split(holdout=0.2, seed=seed)

        split = split if split.given else default(data.stored, split.seed)
        outer = _outer(split).settled(data.stored)
        # The stored settings are tested too, and may be the slowest.
        rules = list_rules(models)
        stored = data.settings.but(repeats=rules.repeats, repeats_where=rules.repeats_where)
        with measurer.exam(data.stored, outer, 0, [*models, stored], "Testing") as final:
            rest = final.fold.training
            inner = _inner(split) if split.test is None else default(rest, split.seed + 1)
            inner = inner.settled(rest)
            with ExitStack() as stack:
                exams = [
                    stack.enter_context(measurer.exam(rest, inner, number, models, "Searching"))
                    for number in range(inner.count)
                ]
                self._try_all(exams, trials(exams[0]))
            unseen, before = self._test(final)

        notes = [Note("held_out_twice", outer=outer.note, inner=inner.note)]
        notes += [*measurer.notes.values(), *[Note("bias_stands_in")] * measurer.has_errors]
        results = self._table(varied, unseen, notes)
        return Tuning(results, measurer.metrics[0], self.tried[0][1], unseen, before)

    def _test(self, final: Exam) -> tuple[float, float | None]:
        """The first metric of the winner, and of the stored settings."""
        data = self.data
        winner = Model("the winner", self.tried[0][0], data.stepped.formulas)
        stored = Model("the stored settings", data.settings, data.stored.formulas)
        unseen = self._measure([final], winner)[0]
        if unseen is None:
            raise UusqlError("nothing_measured")
        if (stored.settings, stored.formulas) == (winner.settings, winner.formulas):
            return unseen, unseen
        has_metric = data.settings.predicts or self.measurer.metrics[0] not in ERRORS
        return unseen, self._measure([final], stored)[0] if has_metric else None

    def _searched(
        self, search: Search, starts: dict[Settings, Options], exam: Exam
    ) -> Iterator[Trial]:
        costs = {s: exam.users * rows_per_list(s, exam.fold.training.shape) for s in starts}
        usual = _MOST_DEARER * next(iter(costs.values()))
        dear = [s for s in starts if costs[s] > usual and not s.family.is_light(s)]
        if too_slow := [s for s in dear if costs[s] > ROWS_BEFORE_SAMPLING]:
            models = list(dict.fromkeys(s.model for s in too_slow))
            self.measurer.note(Note("too_slow_to_try", models=models))
        # Slow lists must not use up the time that would have improved quick ones.
        late = dear if self.measurer.has_lists else []
        for group in ([s for s in starts if s not in late], late):
            before = self.tried[0][0].family if self.tried else None
            yield from ((s, starts[s]) for s in group if s not in too_slow)
            if (leader := self.tried[0][0].family) is not before:
                yield from search.variations(leader, self.tried)

    def _try_all(self, exams: Sequence[Exam], trials: Iterable[Trial]) -> None:
        sign = 1 if self.measurer.metrics[0] in LOWER_IS_BETTER else -1

        def badness(trial: Trial) -> float:
            value = self._values[trial[0]][0]
            return math.inf if value is None else round(sign * value, 12)

        for number, (settings, options) in enumerate(trials, 1):
            started = time.monotonic()
            model = Model(f"trial {number}", settings, self.data.stepped.formulas)
            try:
                self._values[settings] = self._measure(exams, model, may_stop=number > 1)
            except _OutOfTimeError:
                self.measurer.note(Note("budget_spent", count=len(self.tried)))
                return
            self._longest = max(self._longest, time.monotonic() - started)
            self.tried.append((settings, options))
            self.tried.sort(key=badness)

    def _measure(
        self, exams: Sequence[Exam], model: Model, *, may_stop: bool = False
    ) -> list[float | None]:
        def require_time() -> None:
            # Time is kept back for the test, which takes about as long as two trials.
            if may_stop and time.monotonic() - self._started + 2 * self._longest > self.budget:
                raise _OutOfTimeError

        def progress(label: str, done: int, total: int) -> None:
            self.measurer.progress(label, done, total)
            require_time()

        require_time()
        measurer = replace(self.measurer, progress=progress)
        # Where a model has no score the bias baseline answers, so that all errors cover all pairs.
        baselines = entries.baselines(self.data.stored, Settings())
        stand_in = next((each for each in baselines if each.settings.predicts), None)
        with measurer.scores(exams, [model], stand_in) as scores:
            estimates = measurer.estimates(scores)
        return [estimates[0, measurer.cutoffs[0], metric].value for metric in measurer.metrics]

    def _table(self, varied: list[str] | None, unseen: float, notes: Sequence[str]) -> Trials:
        """A grid has a column for each option that varies. A search has too many for that."""
        metrics, rows = self.measurer.metrics, []
        for rank, (settings, options) in enumerate(self.tried, 1):
            row: dict[str, Any] = {"rank": rank}
            row |= {name: shown(options, name) for name in varied or ()}
            row |= {"model": settings.model} if varied is None else {}
            row |= dict(zip(metrics, self._values[settings], strict=True))
            row[f"unseen_{metrics[0]}"] = unseen if rank == 1 else None
            rows.append(row | ({"settings": self._changes(settings)} if varied is None else {}))
        return Trials(list(rows[0]), [tuple(row.values()) for row in rows], list(notes))

    def _changes(self, settings: Settings) -> str:
        unsaid = {"model", *kept(self.data.stored.facts)}
        return " ".join(f"{k}={v}" for k, v in settings.changed.items() if k not in unsaid)


def _outer(split: Split) -> Split:
    """The one test part that is set aside first."""
    if split.folds:
        return Split(holdout=0.2, seed=split.seed)
    if split.dates:
        return replace(split, split_at=split.dates[-1])
    return replace(split, rolling=split.rolling and 1)


def _inner(split: Split) -> Split:
    """A like split of what is left, on which settings are chosen."""
    if dates := split.dates:
        return Split(split_at=dates[:-1] or None, rolling=None if dates[1:] else 1, seed=split.seed)
    return replace(split, seed=split.seed + 1)


def _spaced(notes: list[Note]) -> Note:
    first, *rest = notes
    return Note("two_options", first=first, rest=_spaced(rest)) if rest else first


def _similarities(s: Settings) -> tuple[Any, ...]:
    centering = (s.implicit, s.normalize, s.damping)
    comparing = (s.similarity, s.item_discount, s.asymmetry, s.min_overlap, s.shrinkage)
    return (*centering, *comparing, s.min_similarity)
