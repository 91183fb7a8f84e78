"""Every error that uusql raises on purpose."""

from functools import partial
from typing import Any

from uusql.core.wording import Note


class UusqlError(Exception):
    """Something that the user can put right. The message names the value and the remedy."""

    def __init__(self, code: str, /, **fields: Any) -> None:
        self.code, self.fields = code, fields
        self.note = Note(code, **fields)
        super().__init__(self.note)

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(type(self), self.code, **self.fields), ()


class UsageError(UusqlError):
    """An option or argument that makes no sense."""


class InputError(UusqlError):
    """A file or data frame that cannot be read, or can be read in more than one way."""


class UnknownUserError(UusqlError):
    """A user without ratings, asked of a model that needs them."""
