"""The methods that measure a model."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from uusql.core.errors import UsageError
from uusql.ingest.sources import Source
from uusql.recommender.base import Base, File
from uusql.tasks.exporting.targets import FileTarget
from uusql.tasks.live import Steps
from uusql.tasks.measuring import evaluation, tuning
from uusql.tasks.measuring.grid import axes_of, make_grid
from uusql.tasks.measuring.measurer import Measurer
from uusql.tasks.measuring.metrics import ERRORS, Cutoffs, Names, chosen_metrics, cutoffs
from uusql.tasks.measuring.search import Search
from uusql.tasks.measuring.splits import Split


@dataclass(frozen=True)
class Scoring:
    metrics: Names | None = None
    n: Cutoffs = 10
    relevant_from: float | None = None
    max_users: int | None = None


_Group = TypeVar("_Group", Split, Scoring)


def _taken(group: type[_Group], options: dict[str, Any]) -> _Group:
    """Moves a group's keywords out of `options`, so that only settings remain."""
    names = [field.name for field in fields(group) if field.name in options]
    return group(**{name: options.pop(name) for name in names})


class Measuring(Base):
    def evaluate(
        self,
        *,
        lists: Source | None = None,
        per_user: File | None = None,
        force: bool = False,
        step: Steps | None = None,
        **options: Any,
    ) -> evaluation.Evaluation:
        """Measure models on held-out ratings, beside the baselines.

        One of `folds`, `holdout`, `last`, `split_at`, `rolling` and `test` chooses the split, and
        `seed` seeds it. `metrics`, `n`, `relevant_from` and `max_users` say what to measure. Any
        other option is a setting, which may list several values, as in `model=["user", "learned"]`.
        `lists` are another system's, and `per_user` is a file for each user's own metrics.
        """
        split, scoring = _taken(Split, options), _taken(Scoring, options)
        with self._data(step) as data:
            grid = make_grid(self._database.meta, axes_of(options))
            predicts = any(settings.predicts for settings in grid.combinations)
            names = chosen_metrics(scoring.metrics, predicts=predicts)
            measurer = self._measurer(names, scoring)
            target = None
            if per_user is not None:
                target = FileTarget(self._database, Path(per_user).expanduser(), force)
            return evaluation.evaluate(measurer, data, split, grid, lists, target)

    def tune(
        self,
        *,
        budget: float | str | None = None,
        step: Steps | None = None,
        **options: Any,
    ) -> tuning.Tuning:
        """Search the models and settings that suit the data, for at most `budget` seconds.

        It takes the same splits, metrics and settings as `evaluate`.
        With a grid, as in `k=[10, 30], similarity=["cosine", "pearson"]`, try every combination.
        The first of `metrics` ranks them. Store the winner with `configure(**tuning.best)`.
        """
        split, scoring = _taken(Split, options), _taken(Scoring, options)
        if len(cutoffs(scoring.n)) > 1:
            raise UsageError("one_cutoff")
        with self._data(step) as data:
            meta, axes = self._database.meta, axes_of(options)
            given = make_grid(meta, axes)
            is_grid = bool(given.varied) or "neighbors" in axes
            predicts = all(settings.predicts for settings in given.combinations)
            usual = "rmse,coverage" if predicts else "ndcg,recall"
            could_predict = predicts if is_grid else meta.facts.has_ratings
            names = chosen_metrics(scoring.metrics or usual, predicts=could_predict)
            measurer = self._measurer(names, scoring)
            unstated = math.inf if is_grid else tuning.BUDGET
            tuner = tuning.Tuner(
                measurer, data, unstated if budget is None else tuning.seconds(budget)
            )
            data.check(given)
            if is_grid:
                return tuner.try_grid(split, given)
            (fixed,) = given.combinations.values()
            return tuner.search(split, Search(meta, data, fixed, bool(set(ERRORS) & set(names))))

    def _measurer(self, metrics: list[str], scoring: Scoring) -> Measurer:
        lengths, relevant_from = cutoffs(scoring.n), scoring.relevant_from
        return Measurer(
            self._reader, metrics, lengths, relevant_from, scoring.max_users, self.progress
        )

    @contextmanager
    def _data(self, steps: Steps | None) -> Iterator[evaluation.Data]:
        with self._live.reading() as stored, self._live.reading(steps) as stepped:
            yield evaluation.Data(stored, stepped, steps or {}, self.settings())
