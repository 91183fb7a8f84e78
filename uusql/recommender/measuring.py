"""The methods that measure a model."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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
from uusql.tasks.measuring.splits import Dates, Split


class Measuring(Base):
    def evaluate(
        self,
        *,
        folds: int | None = None,
        holdout: float | None = None,
        last: int | None = None,
        split_at: Dates | None = None,
        rolling: int | None = None,
        test: Source | None = None,
        seed: int = 0,
        metrics: Names | None = None,
        n: Cutoffs = 10,
        relevant_from: float | None = None,
        max_users: int | None = None,
        lists: Source | None = None,
        per_user: File | None = None,
        force: bool = False,
        step: Steps | None = None,
        **settings: Any,
    ) -> evaluation.Evaluation:
        """Measure models on held-out ratings, beside the baselines.

        A setting may list several values, as in `model=["user", "learned"]`. `lists` are another
        system's, to be measured too, and `per_user` is a file for each user's own metrics.
        """
        split = Split(folds, holdout, last, split_at, rolling, test, seed)
        with self._data(step) as data:
            grid = make_grid(self._database.meta, axes_of(settings))
            names = chosen_metrics(metrics, predicts=any(s.predicts for s in grid.combinations))
            measurer = Measurer(
                self._reader, names, cutoffs(n), relevant_from, max_users, self.progress
            )
            target = None
            if per_user is not None:
                target = FileTarget(self._database, Path(per_user).expanduser(), force)
            return evaluation.evaluate(measurer, data, split, grid, lists, target)

    def tune(
        self,
        *,
        folds: int | None = None,
        holdout: float | None = None,
        last: int | None = None,
        split_at: Dates | None = None,
        rolling: int | None = None,
        test: Source | None = None,
        seed: int = 0,
        metrics: Names | None = None,
        n: Cutoffs = 10,
        relevant_from: float | None = None,
        max_users: int | None = None,
        budget: float | str | None = None,
        step: Steps | None = None,
        **grid: Any,
    ) -> tuning.Tuning:
        """Search the models and settings that suit the data, for at most `budget` seconds.

        With a grid, as in `k=[10, 30], similarity=["cosine", "pearson"]`, try every combination.
        The first of `metrics` ranks them. Store the winner with `configure(**tuning.best)`.
        """
        split = Split(folds, holdout, last, split_at, rolling, test, seed)
        if len(cutoffs(n)) > 1:
            raise UsageError("one_cutoff")
        with self._data(step) as data:
            meta, axes = self._database.meta, axes_of(grid)
            given = make_grid(meta, axes)
            is_grid = bool(given.varied) or "neighbors" in axes
            predicts = all(settings.predicts for settings in given.combinations)
            usual = "rmse,coverage" if predicts else "ndcg,recall"
            could_predict = predicts if is_grid else meta.facts.has_ratings
            names = chosen_metrics(metrics or usual, predicts=could_predict)
            measurer = Measurer(
                self._reader, names, cutoffs(n), relevant_from, max_users, self.progress
            )
            unstated = math.inf if is_grid else tuning.BUDGET
            tuner = tuning.Tuner(
                measurer, data, unstated if budget is None else tuning.seconds(budget)
            )
            data.check(given)
            if is_grid:
                return tuner.try_grid(split, given)
            (fixed,) = given.combinations.values()
            return tuner.search(split, Search(meta, data, fixed, bool(set(ERRORS) & set(names))))

    @contextmanager
    def _data(self, steps: Steps | None) -> Iterator[evaluation.Data]:
        with self._live.reading() as stored, self._live.reading(steps) as stepped:
            yield evaluation.Data(stored, stepped, steps or {}, self.settings())
