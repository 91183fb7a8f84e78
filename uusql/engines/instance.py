"""A private DuckDB instance, to which database files are attached."""

import os
import re
import shutil
import tempfile
import threading
import time
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from uusql.core.errors import UsageError, UusqlError
from uusql.engines import forks, served
from uusql.engines.file_lock import FileLock
from uusql.engines.session import Session, translated
from uusql.graph.quoting import literal

LOCK_WAIT_SECONDS = 3.0
LEAST_MEMORY = 64 * 2**20
# DuckDB's own limit counts neither Python nor freed memory.
_DUCKDBS_SHARE = 7 / 8
_UNITS = {"": 1, "k": 1e3, "m": 1e6, "g": 1e9, "t": 1e12}
_UNITS |= {"ki": 2**10, "mi": 2**20, "gi": 2**30, "ti": 2**40}


class Instance:
    def __init__(self, threads: int | None = None, memory_limit: str | None = None) -> None:
        if threads is not None and not 1 <= threads <= 1024:
            raise UsageError("bad_threads", threads=threads)
        limit = None if memory_limit is None else size_in_bytes(memory_limit)
        self.folder = Path(tempfile.mkdtemp(prefix="uusql-"))
        """For what spills from memory. Only this user can read it."""
        config: dict[str, str | bool | int | float | list[str]] = {
            "temp_directory": str(self.folder / "spill"),
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
            # It would keep a copy of every Parquet file read.
            "enable_external_file_cache": False,
            # It would group a whole side of each self-join, for every block.
            "disabled_optimizers": "partial_aggregate_pushdown",
        }
        if threads:
            config["threads"] = threads
        if limit:
            config["memory_limit"] = f"{limit * _DUCKDBS_SHARE:.0f}B"
        self._root = duckdb.connect(config=config)
        self._process = os.getpid()
        self._file_locks: dict[str, FileLock] = {}
        self._closer = weakref.finalize(self, _close, self._root, self._file_locks, self.folder)
        forks.watch(self)
        self._lock, self._busy = threading.Lock(), 0
        limits = "SELECT current_setting('threads'), current_setting('memory_limit')"
        in_effect = self._root.execute(limits).fetchall()[0]
        self._duckdbs_memory = size_in_bytes(in_effect[1], least=0)
        self.threads, self.memory = int(in_effect[0]), limit or self._duckdbs_memory

    def require_usable(self) -> None:
        forks.require_process(self._process)

    def session(self, setup: str = "") -> Session:
        self.require_usable()
        with translated():
            cursor = self._root.cursor()
            cursor.execute(f"SET enable_progress_bar = false; {setup}")
        return Session(cursor)

    @contextmanager
    def one_thread_each(self) -> Iterator[None]:
        """While callers keep every core busy, splitting their queries only adds merging."""
        self._count_busy(+1)
        try:
            yield
        finally:
            self._count_busy(-1)

    @contextmanager
    def with_headroom(self) -> Iterator[None]:
        """For a long job, in which more memory is freed and not yet given back."""
        with self.session() as session:
            session.rows(f"SET memory_limit = '{self.memory * 3 // 4}B'")
            try:
                yield
            finally:
                session.rows(f"SET memory_limit = '{self._duckdbs_memory}B'")

    def _count_busy(self, change: int) -> None:
        with self._lock, self.session() as session:
            self._busy += change
            session.rows(f"SET threads = {1 if self._busy else self.threads}")

    def attach(self, path: Path | None, name: str, *, write: bool) -> None:
        """Attach a file, or memory, waiting briefly for another process to let go of it."""
        # This storage version opens in DuckDB's shell from 1.4 on.
        mode = "READ_ONLY" if not write else "" if path and path.exists() else _NEW_FILE
        target = literal(path.absolute() if path else ":memory:")
        options = ", ".join(filter(None, ["TYPE duckdb", mode]))
        deadline = time.monotonic() + LOCK_WAIT_SECONDS
        while True:
            try:
                with self._root.cursor() as cursor:
                    cursor.execute(f"ATTACH {target} AS {name} ({options})")
                if path:
                    self._hold(path, name, write=write)
                return
            except (duckdb.Error, BlockingIOError) as error:
                is_held = isinstance(error, duckdb.ResourceInUseException | BlockingIOError)
                if not (is_held or _LOCKED.search(str(error))):
                    raise _unreadable(path, error) from error
                if path and (url := served.address(path)):
                    raise InUseError("being_served", path=path, url=url) from error
                if time.monotonic() > deadline:
                    raise _in_use(path, error) from error
                time.sleep(0.05)

    def _hold(self, path: Path, name: str, *, write: bool) -> None:
        try:
            self._file_locks[name] = FileLock(path, write=write)
        except OSError:
            self.detach(name)
            raise

    def detach(self, name: str) -> None:
        with self.session() as session:
            session.rows(f"DETACH DATABASE IF EXISTS {name}")
        if name in self._file_locks:
            self._file_locks.pop(name).close()

    @contextmanager
    def work_file(self, target: Path, name: str, *, keep: bool = False) -> Iterator[Path]:
        """Attach a hidden database beside `target`, in which `target` is made.

        Its lock keeps two processes from making the same file. With `keep`, it is there again
        after an interruption.
        """
        path = target.with_name(f".{target.name}.uusql-partial")
        if path.exists():
            try:
                self.attach(path, name, write=True)
            except InUseError:
                raise UusqlError("being_written", path=target) from None
            except UusqlError:  # cut off before it became a database
                keep_old = False
            else:
                keep_old = keep
            self.detach(name)
            if not keep_old:
                remove(path)
        self.attach(path, name, write=True)
        try:
            yield path
        except BaseException as error:
            self.detach(name)
            if not keep or isinstance(error, Exception):
                remove(path)
            raise
        self.detach(name)

    def close(self) -> None:
        self._closer()

    def disown(self) -> object:
        self._closer.detach()
        for lock in self._file_locks.values():
            lock.close()
        return self._root


def _close(root: duckdb.DuckDBPyConnection, locks: dict[str, FileLock], folder: Path) -> None:
    root.close()
    for lock in locks.values():
        lock.close()
    shutil.rmtree(folder, ignore_errors=True)


class InUseError(UusqlError):
    """Another process, or another Recommender, holds the file."""


_NEW_FILE = "STORAGE_VERSION 'v1.4.0'"
_LOCKED = re.compile(r"lock on file|already open|another process", re.IGNORECASE)


def remove(database: Path) -> None:
    database.unlink(missing_ok=True)
    Path(f"{database}.wal").unlink(missing_ok=True)


def _in_use(path: Path | None, error: Exception) -> InUseError:
    holder = re.search(r"(?:held|open) in\s+(.*?) \(PID (\d+)\)", str(error), re.DOTALL)
    if not holder or int(holder[2]) == os.getpid():
        return InUseError("open_elsewhere", path=path)
    return InUseError("in_use", path=path, program=Path(holder[1]).name, pid=int(holder[2]))


def _unreadable(path: Path | None, error: Exception) -> UusqlError:
    if "not a valid DuckDB" in str(error):
        return UusqlError("not_a_database", path=path)
    return UusqlError("cannot_open", path=path, cause=str(error).splitlines()[0])


def size_in_bytes(size: str, least: int = LEAST_MEMORY) -> int:
    parts = re.fullmatch(r"(\d+(?:\.\d+)?)\s*([kmgt]i?|)b?", str(size).strip().lower())
    count = int(float(parts[1]) * _UNITS[parts[2]]) if parts else 0
    if count < least:
        raise UsageError("bad_memory_limit", size=size)
    return count
