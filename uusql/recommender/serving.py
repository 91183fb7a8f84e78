"""The methods for a database that many callers read and write at once."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from uusql.core.progress import Progress, silent
from uusql.core.result import Result
from uusql.recommender.base import File
from uusql.recommender.changing import Changing
from uusql.tasks import backup, edit, together, train
from uusql.tasks.kept_lists import KeptLists


class Serving(Changing):
    def recommend_each(self, users: Sequence[str], n: int, **settings: Any) -> together.Outcomes:
        """For each user, the result or the error of `recommend`, from one query for them all."""
        with self._database.reading() as state:
            outcomes = together.each_list(lambda some: self.recommend(some, n, **settings), users)
            if not any(settings.values()):
                with self._request({}) as request:
                    self._kept_lists.put(state, request, n, outcomes)
        return outcomes

    def kept_list(self, user: str, n: int) -> Result | None:
        """With no query, a list from `recommend_each` that no write has outdated since."""
        return self._kept_lists.get(self._database.state, user, n)

    def list_ahead(self, n: int) -> int:
        """Make and keep a few lists that are likely to be asked for, and count them."""
        with self._database.reading() as state, self._request({}) as request:
            is_written = self._database.writable
            users = self._kept_lists.to_list_ahead(state, request, is_written=is_written)
        return len(self.recommend_each(users, n)) if users else 0

    def record(self, posts: Sequence[edit.Post]) -> None:
        """Add several callers' events with one commit. Each post is told what came of it."""
        self._recorder.record(posts)

    def train_aside(self, progress: Progress = silent) -> None:
        """As `train`, but on a copy of the events, so that other threads can go on writing."""
        train.train_aside(self._live, progress)

    def lacks_weights(self) -> bool:
        """Whether answers would have to fit the stored model in memory."""
        settings = self.settings()
        with self._live.reading() as dataset:
            return bool(settings.family.fitted) and not dataset.has_weights_for(settings)

    def fitted_at(self) -> str | None:
        """The time, in UTC, of the events to which the stored weights were fitted."""
        return (self._database.meta.weights or {}).get("fitted_at")

    @contextmanager
    def one_thread_each(self) -> Iterator[int]:
        """Keeps each query on its caller's thread. Gives the number of callers to have at once."""
        with self._instance.one_thread_each():
            yield self._instance.threads

    def backup(self, path: File, *, force: bool = False) -> None:
        """Copy the database, as it is at this moment, to another file."""
        backup.back_up(self._database, Path(path).expanduser(), force=force)

    @cached_property
    def _kept_lists(self) -> KeptLists:
        return KeptLists()

    @cached_property
    def _recorder(self) -> edit.Recorder:
        return edit.Recorder(self._database)
