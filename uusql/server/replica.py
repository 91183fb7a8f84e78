"""A read-only server's database: a private copy of a file, renewed whenever that file changes.

The published file itself stays free, so anything may replace it or write to it.
"""

import shutil
import tempfile
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from uusql.core import paths
from uusql.core.errors import UusqlError
from uusql.core.wording import Note
from uusql.engines.instance import InUseError
from uusql.recommender import Recommender
from uusql.server.keeper import Keeper

_POLL_SECONDS = 0.5


@dataclass
class Replica(Keeper):
    @contextmanager
    def opened(self, url: str) -> Iterator[int]:
        self._turn = threading.Condition()
        self._borrowers: Counter[Recommender] = Counter()
        self._version = self._published()
        self._recommender, self._resources, threads = self._copy()
        try:
            yield threads
        finally:
            self._resources.close()

    @contextmanager
    def lent(self) -> Iterator[Recommender]:
        with self._turn:
            recommender = self._recommender
            self._borrowers[recommender] += 1
        try:
            yield recommender
        finally:
            with self._turn:
                self._borrowers[recommender] -= 1
                self._turn.notify()

    def keep_up(self) -> None:
        seen = self._version
        while not self.stopping.wait(_POLL_SECONDS):
            before, seen = seen, self._published()
            # A file that is still changing, or that a writer has open, is not yet published.
            if seen and seen == before and seen != self._version:
                with suppress(InUseError):
                    self._renew()
                    self._version = seen

    def _renew(self) -> None:
        try:
            recommender, resources, _ = self._copy()
        except InUseError:
            raise
        except Exception as error:  # whatever is wrong with the new file, the old one is good
            self.say(Note("new_file_refused", cause=error))
            self.metrics.updates.labels("failed").inc()
            return
        with self._turn:
            old, self._recommender = self._recommender, recommender
            self._turn.wait_for(lambda: not self._borrowers[old])
            del self._borrowers[old]
        self._resources.close()
        self._resources = resources
        self.say(Note("new_file_served", path=self.path))
        self.metrics.updates.labels("done").inc()

    def _copy(self) -> tuple[Recommender, ExitStack, int]:
        with ExitStack() as resources:
            copy = Path(resources.enter_context(tempfile.TemporaryDirectory()), self.path.name)
            version, source = self._published(), paths.real(self.path)
            with Recommender(self.path, **self.limits) as published:  # this keeps writers out
                published.settings()
                shutil.copyfile(source, copy)
                with suppress(FileNotFoundError):
                    shutil.copyfile(f"{source}.wal", f"{copy}.wal")
            if self._published() != version:
                raise InUseError("being_written", path=self.path)
            recommender = resources.enter_context(Recommender(copy, **self.limits))
            threads = resources.enter_context(recommender.one_thread_each())
            self.warm_up(recommender)
            return recommender, resources.pop_all(), threads

    def _published(self) -> list[tuple[int, int, int]]:
        """What tells one version of the file, with its log, from another."""
        found = []
        with suppress(OSError, UusqlError):
            source = paths.real(self.path)
            for stat in map(Path.stat, (source, Path(f"{source}.wal"))):
                found.append((stat.st_ino, stat.st_size, stat.st_mtime_ns))
        return found
