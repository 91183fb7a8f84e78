"""The folder beside a database through which its server makes itself known.

The server holds a lock in it, so a folder that a killed server has left means nothing.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import fasteners


def folder(database: Path) -> Path:
    return database.with_name(f"{database.name}.serving")


def address(database: Path) -> str | None:
    """Where the database is being served, if it is."""
    try:
        url = (folder(database) / "url").read_text(encoding="utf-8", errors="replace")
        lock = fasteners.InterProcessReaderWriterLock(folder(database) / "lock")
        if not lock.acquire_read_lock(blocking=False):
            return url
        lock.release_read_lock()
    except OSError:
        pass
    return None


@contextmanager
def announced(database: Path, url: str) -> Iterator[Path]:
    """For the process that holds the database for writing. Yields the folder."""
    own = folder(database)
    if own.is_dir():
        shutil.rmtree(own)
    # Others can neither leave a job in it, nor list the jobs.
    own.mkdir(mode=0o711)
    with fasteners.InterProcessReaderWriterLock(own / "lock").write_lock():
        (own / "url").write_text(url, encoding="utf-8")
        try:
            yield own
        finally:
            shutil.rmtree(own, ignore_errors=True)
