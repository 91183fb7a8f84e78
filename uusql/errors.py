"""Every error that uusql raises on purpose."""

from collections.abc import Sequence


class UusqlError(Exception):
    """Something that the user can put right. The message names the value and the remedy."""


class UsageError(UusqlError):
    """An option or argument that makes no sense."""


class InputError(UusqlError):
    """A file or data frame that cannot be read, or can be read in more than one way."""


class UnknownUserError(UusqlError):
    """A user without ratings, asked of a model that needs them."""


def listed(values: Sequence[object], most: int = 5) -> str:
    """The first few values, for a message."""
    shown = ", ".join(map(str, values[:most]))
    return shown if len(values) <= most else f"{shown} and {len(values) - most:,} more"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
