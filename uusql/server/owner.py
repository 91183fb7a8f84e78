"""The one process that writes: it takes events, trains, and does the jobs that commands hand it."""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from typing import Any, Self

from uusql.core import paths
from uusql.core.errors import UusqlError
from uusql.core.wording import Note
from uusql.engines import served
from uusql.recommender import Recommender
from uusql.server import handover
from uusql.server.keeper import Keeper
from uusql.tasks.edit import Post
from uusql.tasks.load_summary import LoadSummary


@dataclass
class Owner(Keeper):
    """One thread does its long work, so that a load never meets a training."""

    train_every: float = math.inf
    """In seconds."""
    _is_wanted = _is_training = _has_failed = False

    @contextmanager
    def opened(self, url: str) -> Iterator[int]:
        with Recommender(self.path, write=True, **self.limits) as self._recommender:
            self._recommender.settings()  # refuses a file without ratings
            self._recommender.repair()
            if self.train_every < math.inf:
                self._require_weights()
            if self._recommender.lacks_weights():
                self.say(Note("training_first"))
                self._recommender.train()
            self.warm_up(self._recommender)
            with (
                served.announced(paths.real(self.path), url) as self._jobs,
                self._recommender.one_thread_each() as threads,
            ):
                yield threads

    def lent(self) -> AbstractContextManager[Recommender]:
        return nullcontext(self._recommender)

    def owner(self) -> Self:
        return self

    def record(self, posts: list[Post]) -> list[Post]:
        self._recommender.record(posts)
        return posts

    def ask_for_training(self) -> None:
        """If one is under way, another follows it, for the events that it has missed."""
        self._require_weights()
        self._is_wanted = True

    def training(self) -> dict[str, Any]:
        is_running = self._is_wanted or self._is_training
        state = "running" if is_running else "failed" if self._has_failed else "idle"
        return {"state": state, "fitted_at": self._recommender.fitted_at()}

    def keep_up(self) -> None:
        self._trained = time.monotonic()
        tasks: dict[str, Any] = {"load": self._load, "backup": self._recommender.backup}
        while not self.stopping.wait(handover.POLL_SECONDS):
            try:
                handover.do_next_job(self._jobs, tasks)
            except OSError as error:
                self.say(Note("job_failed", cause=error))
            if self._is_wanted or time.monotonic() - self._trained > self.train_every:
                self._train()
        handover.let_replies_be_read(self._jobs)

    def _require_weights(self) -> None:
        settings = self._recommender.settings()
        if not settings.family.fitted:
            raise UusqlError("nothing_to_train", model=settings.model)

    def _load(self, *, train: bool, **options: Any) -> LoadSummary:
        summary = self._recommender.load(train=False, **options)
        if train and self._recommender.settings().family.fitted and summary.rows > summary.repeated:
            summary.trained = self._train()
            summary.notes += [Note("loaded_but_not_trained")] * (not summary.trained)
        return summary

    def _train(self) -> bool:
        """A training that fails, or is cut short, leaves the old weights in place."""
        self._is_training, self._is_wanted = True, False
        start = time.monotonic()
        try:
            self._recommender.train_aside(self._end_if_stopping)
        except Exception as error:  # the schedule and the jobs must go on
            self._has_failed = True
            self.say(Note("training_failed", cause=error))
        else:
            self._has_failed = False
            self.say(Note("trained", seconds=time.monotonic() - start))
        self.metrics.updates.labels("failed" if self._has_failed else "done").inc()
        self._is_training, self._trained = False, time.monotonic()
        return not self._has_failed

    def _end_if_stopping(self, *_: object) -> None:
        if self.stopping.is_set():
            raise UusqlError("server_stopping")
