"""How a long job reports how far it is."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with what is being done, the amount done, and the total (0 where it is not known)."""


def silent(label: str, done: int, total: int) -> None:
    """Report nothing."""
