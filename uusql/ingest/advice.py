"""Keeps an error from naming options that cannot apply to the file at hand."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from uusql.core.errors import InputError
from uusql.core.wording import Note, texts


@contextmanager
def without_options(*codes: str) -> Iterator[None]:
    """Gives these errors, or all, the wording that says how to mend the file instead."""
    try:
        yield
    except InputError as error:
        if codes and error.code not in codes:
            raise
        note = _plain(error.note)
        raise InputError(note.code, **note.fields) from error


def _plain(value: Any) -> Any:
    if not isinstance(value, Note):
        return value
    code = f"{value.code}_plain" if f"{value.code}_plain" in texts() else value.code
    return Note(code, **{name: _plain(each) for name, each in value.fields.items()})
