"""Keeps a database file locked for as long as it is attached.

DuckDB's own lock is a POSIX lock, which a process loses on closing any descriptor of the file, as
a copy does. Linux also has locks that belong to one descriptor. This moves one byte of DuckDB's
lock, far past the end of the file, to such a lock, which DuckDB elsewhere then runs into.
"""

import os
import struct
import sys
from pathlib import Path

_BYTE = 2**62


class FileLock:
    def __init__(self, path: Path, *, write: bool) -> None:
        """Raises BlockingIOError if someone else has the file."""
        self._descriptor: int | None = None
        if sys.platform != "linux":
            return
        import fcntl

        self._descriptor = os.open(path, os.O_RDWR if write else os.O_RDONLY)
        request = struct.pack("hhqqi", fcntl.F_WRLCK if write else fcntl.F_RDLCK, 0, _BYTE, 1, 0)
        try:
            fcntl.lockf(self._descriptor, fcntl.LOCK_UN, 1, _BYTE)
            fcntl.fcntl(self._descriptor, fcntl.F_OFD_SETLK, request)
        except BlockingIOError:
            self.close()
            raise
        except OSError:
            pass  # A file system without such locks. Closing would drop DuckDB's own.

    def close(self) -> None:
        """In a forked child this leaves the parent's lock in place."""
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            os.close(descriptor)
