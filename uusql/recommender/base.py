"""Opening and closing a database."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Any, Self

from uusql.core.errors import UusqlError
from uusql.core.progress import Progress, silent
from uusql.engines.instance import Instance
from uusql.ingest.sources import Reader
from uusql.models.lists import FILTERS
from uusql.models.settings import Settings, normalized
from uusql.store.database import Database, default_path
from uusql.tasks import checks, train
from uusql.tasks.exporting.lookup import Lookup
from uusql.tasks.live import Live
from uusql.tasks.request import Request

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
        self._live = Live(self._database)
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

    @contextmanager
    def _request(self, options: dict[str, Any], *, filtered: bool = False) -> Iterator[Request]:
        """One state of the database, under settings that may include `step` and the filters."""
        options = dict(options)
        steps = options.pop("step", None)
        filters = {name: options.pop(name, None) for name in FILTERS if filtered}
        if filters.get("where") or options.get("repeats_where") or steps:
            self._database.need_views()
        with self._live.reading(steps) as dataset:
            settings = self.settings(**options)
            checks.check_settings(dataset, settings, normalized(options))
            request = Request(dataset, settings, self._reader, self.progress)
            request.notes += train.notes(dataset, self._database.meta, settings)
            if filtered:
                request.filter(**filters)
                checks.check_filters(dataset, settings, request.filters)
            try:
                yield request
            except UusqlError as error:
                if error.code == "duckdb":
                    checks.check_conditions(dataset, settings, request.filters)
                raise

    @contextmanager
    def _reader(self) -> Iterator[Reader]:
        with self._database.session() as session, Reader(self._database, session) as reader:
            yield reader
