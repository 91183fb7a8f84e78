"""The methods that choose, train and rewrite the model."""

from os import PathLike
from pathlib import Path
from typing import Any

from uusql.core.result import Result
from uusql.recommender.base import Base
from uusql.tasks import steps, train
from uusql.tasks.configure import configure
from uusql.tasks.weights import store_weights


class Modelling(Base):
    def configure(self, **settings: Any) -> None:
        """Store settings, which commands, Python and the views then follow.

        Where they call for other weights than the stored ones, this trains too.
        """
        configure(self._live, settings, None, self.progress)

    def reset(self, *names: str) -> None:
        """Put the named settings, or all, back to their defaults."""
        configure(self._live, {}, list(names), self.progress)

    def train(self, weights: str | PathLike[str] | None = None) -> None:
        """Fit the stored model's weights to the events as they are now, and store them.

        With `weights`, a folder of them that Spark has fitted is stored instead.
        """
        if weights is None:
            train.train(self._live, self.progress)
        else:
            store_weights(self._live, Path(weights).expanduser())

    def train_on_spark(self, spark: Any, path: str, *, force: bool = False, **settings: Any) -> int:
        """Fit on a SparkSession, write the weights to a folder for `train`, and count them."""
        from uusql.spark.jobs import Job

        return Job(spark, path, force, self.progress, settings).train(self._live)

    def steps(self) -> Result:
        """The stored model's steps in order, with their columns, and which are replaced."""
        return steps.overview(self._live)

    def show_step(self, name: str) -> str:
        """A step as plain SQL, to edit."""
        return steps.text(self._live, name)

    def set_step(self, name: str, query: str | PathLike[str]) -> None:
        """Check and store a query, or the one in a file, in place of a step. Trusted input only."""
        steps.store(self._live, name, query)

    def reset_steps(self, *names: str) -> list[str]:
        """Restore the named steps, or all. Returns those that had been replaced."""
        return steps.restore(self._live, list(names))
