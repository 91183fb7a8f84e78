"""What a forked child inherits. DuckDB's threads do not come with it, so closing an inherited
connection would hang or crash the child, and could write to the parent's file."""

import os
import weakref
from typing import Protocol

from uusql.core.errors import UusqlError


class Inheritable(Protocol):
    def disown(self) -> object:
        """Let go of what is the parent's, and return what must never be closed."""


_alive: weakref.WeakSet[Inheritable] = weakref.WeakSet()


def watch(owner: Inheritable) -> None:
    _alive.add(owner)


def require_process(process: int) -> None:
    if process != os.getpid():
        raise UusqlError("forked")


def _after_fork() -> None:
    for owner in list(_alive):
        import ctypes

        # A reference that nobody holds outlasts even the interpreter's exit.
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(owner.disown()))
    _alive.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_after_fork)
