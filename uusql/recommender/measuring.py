"""The methods that measure a model."""

from collections.abc import Iterable
from datetime import date
from typing import Any

from uusql.core.result import Result
from uusql.ingest.sources import Source
from uusql.recommender.base import Base
from uusql.tasks.measuring import evaluation, tuning
from uusql.tasks.measuring.metrics import Measurer
from uusql.tasks.measuring.splits import Split


class Measuring(Base):
    def evaluate(
        self,
        *,
        folds: int | None = None,
        holdout: float | None = None,
        last: int | None = None,
        split_at: str | date | None = None,
        test: Source | None = None,
        seed: int = 0,
        metrics: str | Iterable[str] | None = None,
        n: int = 10,
        relevant_from: float | None = None,
        max_users: int | None = None,
        **settings: Any,
    ) -> Result:
        """Measure the model on held-out ratings (by default 5 folds), beside bias and popular."""
        split = Split(folds, holdout, last, split_at, test, seed)
        chosen = self.settings(**settings)
        names = evaluation.chosen_metrics(metrics, chosen.predicts)
        split = split if split.given else Split(folds=5, seed=seed)
        with self._database.reading() as state, self._live.reading() as dataset:
            measurer = Measurer(
                self._database, dataset, names, n, relevant_from, max_users, seed, self.progress
            )
            return evaluation.evaluate(measurer, state.current_ratings, split, chosen)

    def tune(
        self,
        *,
        folds: int | None = None,
        holdout: float | None = None,
        last: int | None = None,
        split_at: str | date | None = None,
        test: Source | None = None,
        seed: int = 0,
        metrics: str | Iterable[str] | None = None,
        n: int = 10,
        relevant_from: float | None = None,
        max_users: int | None = None,
        **grid: Any,
    ) -> tuning.Tuning:
        """Try every combination, as in `k=[10, 30], similarity=["cosine", "pearson"]`.

        The first of `metrics` ranks them. Store the winner with `configure(**tuning.best)`.
        """
        split = Split(folds, holdout, last, split_at, test, seed)
        combinations = tuning.make_grid(self._database.meta, grid)
        usual = "rmse,coverage" if combinations.predicts else "ndcg,recall"
        names = evaluation.chosen_metrics(metrics or usual, combinations.predicts)
        split = split if split.given else Split(holdout=0.2, seed=seed)
        with self._database.reading() as state, self._live.reading() as dataset:
            measurer = Measurer(
                self._database, dataset, names, n, relevant_from, max_users, seed, self.progress
            )
            return tuning.tune(measurer, state.current_ratings, split, combinations)
