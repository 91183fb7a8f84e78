"""Opening and closing a database."""

from os import PathLike
from pathlib import Path
from typing import Any, Self

from uusql.core.progress import Progress, silent
from uusql.engines.instance import Instance
from uusql.exporting.lookup import Lookup
from uusql.scoring.stage import LiveStage
from uusql.settings import Settings
from uusql.store.database import Database, default_path

File = str | PathLike[str]


class Base:
    def __init__(
        self,
        db: File | None = None,
        *,
        write: bool = False,
        threads: int | None = None,
        memory_limit: str | None = None,
    ) -> None:
        path = None if db == ":memory:" else Path(db).expanduser() if db else default_path()
        self._instance = Instance(threads, memory_limit)
        try:
            self._database = Database(self._instance, path, write=write)
        except BaseException:
            self._instance.close()
            raise
        self._stage = LiveStage(self._database)
        self._lookup = Lookup(self._database)
        self.progress: Progress = silent
        """Set this to be told how far a long job is."""

    def close(self) -> None:
        self._instance.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def settings(self, **options: Any) -> Settings:
        """The settings in effect: those stored, under any options."""
        return self._database.meta.settings(**options)
