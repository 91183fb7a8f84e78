"""How the threads of one process take turns with a database."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

import fasteners

from uusql.core.errors import UusqlError


class Turns:
    """One thread at a time writes. Readers go on beside it, except while it publishes."""

    def __init__(self) -> None:
        self._state = fasteners.ReaderWriterLock()
        self._writer = threading.RLock()
        self._writing_thread: int | None = None

    def reading(self) -> AbstractContextManager[object]:
        # Nobody else can change what the writer reads, and it must stay free to publish.
        if self._writing_thread == threading.get_ident():
            return nullcontext()
        lock: AbstractContextManager[object] = self._state.read_lock()
        return lock

    @contextmanager
    def writing(self) -> Iterator[None]:
        if self._state.is_reader():  # it would wait for itself
            raise UusqlError("write_while_reading")
        with self._writer:
            outer, self._writing_thread = self._writing_thread, threading.get_ident()
            try:
                yield
            finally:
                self._writing_thread = outer

    def publishing(self) -> AbstractContextManager[object]:
        """For the writer: waits for the readers to finish, and keeps new ones waiting."""
        lock: AbstractContextManager[object] = self._state.write_lock()
        return lock
