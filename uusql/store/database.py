"""A uusql database: opened safely, and changed whole or not at all."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from uusql.core.errors import UusqlError, listed
from uusql.engines.instance import Instance, remove
from uusql.engines.session import Session
from uusql.graph.quoting import Sql
from uusql.store import catalog, tables
from uusql.store.meta import Meta, read_meta, write_meta
from uusql.version import __version__

Change = Callable[[Session, Meta | None], Meta]
"""Changes the tables, given what the database said about itself, and returns what it now says."""


def default_path() -> Path:
    return Path(os.environ.get("UUSQL_DB") or "uusql.duckdb")


class Database:
    def __init__(self, instance: Instance, path: Path | None, *, write: bool) -> None:
        """With no path the database lives in memory. A new file is made by its first change."""
        self.instance = instance
        self.label = str(path or "the database")
        self.path = path and path.absolute()
        self.writable = write or path is None
        self._meta: Meta | None = None
        self._attached = False
        self._changing = threading.RLock()
        if path is None:
            self._attach(write=True)
        elif path.exists():
            self._open()
        elif not write:
            raise self._missing()
        elif not path.absolute().parent.is_dir():
            raise UusqlError(f"cannot make {path}: the folder {path.parent} does not exist")

    @property
    def is_loaded(self) -> bool:
        return self._meta is not None

    @property
    def meta(self) -> Meta:
        if not self._attached:
            raise self._missing()
        if self._meta is None:
            raise UusqlError(
                f"{self.label} is not a uusql database: no ratings have been loaded into it"
            )
        return self._meta

    def session(self) -> Session:
        return self.instance.session("USE uusql" if self._attached else "")

    def current_ratings(self) -> Sql:
        """The cheapest relation that holds the ratings that count."""
        with self.session() as session:
            return tables.counting(tidy=self.meta.checksum == tables.checksum(session))

    def change(self, change: Change) -> None:
        """Make a change in one transaction, and bring the views in line with it."""
        self.require_write()
        with self._changing:
            if self._attached:
                self._commit(change)
                return
            assert self.path
            try:
                with self.instance.work_file(self.path, "uusql") as work:
                    self._attached = True
                    self._commit(change)
                    with self.session() as session:  # the log would not move with the file
                        session.rows("CHECKPOINT")
            except BaseException:
                self._attached, self._meta = False, None
                raise
            if self.path.exists():
                remove(work)
                raise UusqlError(f"another process made {self.label} meanwhile; try again")
            remove(self.path)  # the log of a deleted database would be replayed into this one
            work.rename(self.path)
            self._attach(write=True)

    def require_write(self) -> None:
        if not self.writable:
            raise UusqlError(f"{self.label} is open read-only; open it with write=True")

    def refresh_views(self) -> None:
        """Renew views that another version wrote, unless the file cannot be written just now."""
        if self.meta.views_by == __version__:
            return
        self.instance.detach("uusql")
        with suppress(UusqlError):  # commands do not need the views
            self._attach(write=True, wait=False)
            self._commit(lambda session, meta: self.meta)
        self.instance.detach("uusql")
        self._attach(write=self.writable)

    def reread(self) -> None:
        with self.session() as session:
            self._meta = read_meta(session, self.label)

    def _missing(self) -> UusqlError:
        return UusqlError(f"no database at {self.label}; make one with: uusql load RATINGS.csv")

    def _open(self) -> None:
        # Looked at read-only first, so that a file that is refused stays untouched.
        self._attach(write=False)
        if not self.writable:
            return
        if not self.is_loaded:
            with self.session() as session:
                taken = sorted(catalog.users_names(session))
            if taken:
                raise UusqlError(
                    f"{self.label} is not a uusql database and has its own {listed(taken)}; "
                    f"to copy ratings from it, use: uusql load {self.label} --table NAME "
                    "--db ANOTHER.duckdb"
                )
        self.instance.detach("uusql")
        self._attach(write=True)

    def _attach(self, *, write: bool, wait: bool = True) -> None:
        self.instance.attach(self.path, "uusql", write=write, wait=wait)
        self._attached = True
        self.reread()

    def _commit(self, change: Change) -> None:
        old = self._meta
        with self.session() as session:
            with session.transaction():
                new = replace(change(session, old), views_by=__version__)
                if old is None or replace(old, checksum=new.checksum) != new:
                    # A first load has refused any file in which a name was taken.
                    catalog.install(session, new, catalog.users_names(session) if old else set())
                write_meta(session, new)
            self._meta = new
            # The change is safe in the log; this only lets the file reuse its space.
            if self.path:
                with suppress(UusqlError):
                    session.rows("CHECKPOINT")
