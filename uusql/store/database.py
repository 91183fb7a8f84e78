"""A uusql database: opened safely, read in one state, and changed whole or not at all."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from uusql.core import paths
from uusql.core.errors import UusqlError
from uusql.core.writes import MOST_REMEMBERED, Write
from uusql.engines.instance import Instance, remove
from uusql.engines.session import Session
from uusql.store import catalog, ratings, tables
from uusql.store.meta import FORMAT, Meta, read_meta, write_meta
from uusql.store.state import PARTS, State
from uusql.store.turns import Turns
from uusql.version import __version__

Change = Callable[[Session, Meta | None], Meta]
"""Changes the tables, given what the database said about itself, and returns what it now says.

It finds the tables in today's format and tidy, and leaves them so.
"""


def default_path() -> Path:
    return Path(os.environ.get("UUSQL_DB") or "uusql.duckdb")


def _is_tidy(instance: Instance, checksum: str) -> bool:
    with instance.session() as session:
        return ratings.checksum(session) == checksum


class Database:
    def __init__(self, instance: Instance, path: Path | None, *, write: bool) -> None:
        """With no path the database lives in memory. A new file is made by its first change."""
        self.instance = instance
        self.label = str(path or "the database")
        self.path = path and paths.real(path)
        self.writable = write or path is None
        self._turns = Turns()
        self._state: State | None = None
        self._revisions = dict.fromkeys(PARTS, 0)
        self._fault: UusqlError | None = None
        self._attached = False
        # Only SQL reads the views, and writing them takes longer than a small load.
        self._has_views = path is not None
        self._in_order = False  # whether the last write was a change of this process
        if self.path is None:
            self._attach(write=True)
        elif self.path.exists():
            self._open()
        elif not write:
            raise UusqlError("no_database", db=self.label)
        elif not self.path.parent.is_dir():
            raise UusqlError("no_database_folder", db=self.label, folder=self.path.parent)

    @property
    def is_loaded(self) -> bool:
        return self._state is not None

    @property
    def meta(self) -> Meta:
        return self.state.meta

    @property
    def state(self) -> State:
        """The latest. Its tables hold only while it is being read."""
        if self._state is None:
            raise UusqlError("not_loaded" if self._attached else "no_database", db=self.label)
        return self._state

    def revision(self, part: str) -> int:
        """A number that rises whenever this process may have changed that part."""
        return self._revisions[part]

    def session(self) -> Session:
        return self.instance.session("USE uusql" if self._attached else "")

    @contextmanager
    def reading(self) -> Iterator[State]:
        """No other thread's change shows until this ends. It may be nested in one thread."""
        self.instance.require_usable()
        with self._turns.reading():
            state = self.state
            if self._fault:
                raise UusqlError(self._fault.code, **self._fault.fields)
            yield state

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keeps other writers out, but not readers. Take it first to read and then change."""
        self.require_write()
        with self._turns.writing():
            yield

    def require_write(self) -> None:
        self.instance.require_usable()
        if not self.writable:
            raise UusqlError("read_only", db=self.label)

    def change(
        self,
        change: Change,
        touches: Collection[str] = PARTS,
        *,
        small: Write | None = None,
        afresh: bool = False,
    ) -> None:
        """Make a change in one transaction, and bring the views in line with it.

        `touches` names the revisions to raise. A `small` change adds only the events of some users
        and items, and stays in DuckDB's log, which is as safe, until the next checkpoint.
        One that starts `afresh` makes `ratings` anew.
        """
        with self.writing():
            if self._attached:
                self._commit(change, touches, small, afresh)
                # The change is safe in the log; this only lets the file reuse its space.
                if self.path and not small:
                    with suppress(UusqlError), self.session() as session:
                        session.rows("CHECKPOINT")
            else:
                self._create(change)

    def repair(self) -> None:
        """Do what every change does first: migrate, mend the tables and renew the views."""
        self.change(lambda _, meta: meta or self.meta, ())

    def need_views(self) -> None:
        """Before a user's SQL runs: a database in memory has had no views until then."""
        if self.path is None and self.is_loaded and not self.meta.views_by:
            with self.writing():
                self._has_views = True
                self.repair()

    @contextmanager
    def unguarded(self) -> Iterator[Session]:
        """A session for the user's own SQL, which may change anything."""
        with self.writing(), self._turns.publishing():
            _ = self.state  # refuses a database without ratings
            try:
                with self.session() as session:
                    yield session
            finally:
                self._raise_revisions(PARTS)
                self._reread()
            if self._is_outdated():
                with suppress(UusqlError):  # the user may be halfway, and reading will tell
                    self.repair()

    def _is_outdated(self) -> bool:
        if self._state is None:
            return False
        with self.session() as session:
            in_shape = tables.is_in_shape(session, self.meta.facts)
        return not in_shape or (self.meta.format, self.meta.views_by) != (FORMAT, __version__)

    def _open(self) -> None:
        # Looked at read-only first, so that a file that is refused stays untouched.
        self._attach(write=False)
        if not self.writable:
            return
        if not self.is_loaded:
            with self.session() as session:
                taken = sorted(catalog.users_names(session))
            if taken:
                raise UusqlError("foreign_database", db=self.label, taken=taken)
        self.instance.detach("uusql")
        self._attach(write=True)

    def _attach(self, *, write: bool) -> None:
        self.instance.attach(self.path, "uusql", write=write)
        self._attached = True
        self._reread()

    def _reread(self) -> None:
        self._in_order = False
        with self.session() as session:
            meta = read_meta(session, self.label)
            if meta is None:
                self._fault = self._state = None
            else:
                self._fault = tables.fault(session, meta.facts, self.label, exact=meta.format > 1)
                is_tidy = cache(partial(_is_tidy, self.instance, meta.checksum))
                self._state = State(meta, self._revisions, is_tidy)

    def _raise_revisions(self, parts: Collection[str]) -> None:
        self._revisions = {part: n + (part in parts) for part, n in self._revisions.items()}

    def _create(self, change: Change) -> None:
        assert self.path
        with self._turns.publishing():
            try:
                with self.instance.work_file(self.path, "uusql") as work:
                    self._attached = True
                    self._commit(change, PARTS, None, afresh=True)
                    with self.session() as session:  # the log would not move with the file
                        session.rows("CHECKPOINT")
            finally:
                self._attached, self._state = False, None
            if self.path.exists():
                remove(work)
                raise UusqlError("made_meanwhile", db=self.label)
            remove(self.path)  # the log of a deleted database would be replayed into this one
            work.rename(self.path)
            self._attach(write=True)

    def _commit(
        self, change: Change, touches: Collection[str], small: Write | None, afresh: bool
    ) -> None:
        old = self._state.meta if self._state else None
        with self.session() as session, ExitStack() as published:
            with session.transaction():
                found = old if afresh or not old else self._put_in_order(session, old)
                new = change(session, found)
                new = replace(new, views_by=__version__ * self._has_views, format=FORMAT)
                if old and old.facts.text_items != new.facts.text_items:
                    catalog.retype_weights(session, new)
                if self._has_views and (old is None or replace(old, checksum=new.checksum) != new):
                    new = catalog.install(session, new, is_new=old is None)
                if new != old:
                    write_meta(session, new)
                # Until now, readers have seen nothing of the transaction.
                published.enter_context(self._turns.publishing())
            if not old or old.facts != new.facts:
                touches, small = PARTS, None
            self._raise_revisions(touches)
            writes = (*self._state.writes, small) if self._state and small else ()
            self._state = State(new, self._revisions, lambda: True, writes[-MOST_REMEMBERED:])
            self._fault, self._in_order = None, True

    def _put_in_order(self, session: Session, meta: Meta) -> Meta:
        """Format 1 differs only in the shape of its tables, so this migrates it too."""
        if self._in_order:
            return meta
        facts = tables.repair(session, meta.facts, self.label)
        checksum = ratings.tidy(session, facts, meta.checksum) if facts.has_ratings else ""
        return replace(meta, facts=facts, checksum=checksum)
