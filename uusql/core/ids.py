"""Ids as callers give them. Whatever their type, they match as text."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Integral

from uusql.core.errors import UsageError

Id = str | int
MOST_N = 1_000_000
_NOBODY = 1 - 2**63


def as_text(value: object) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        raise UsageError("null_id", value=value)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return unicodedata.normalize("NFC", str(value).strip())


def as_texts(values: Id | Iterable[Id]) -> list[str]:
    many = isinstance(values, Iterable) and not isinstance(values, str)
    return [as_text(value) for value in (values if many else [values])]  # type: ignore[union-attr]


def is_integer(text: str) -> bool:
    """Whether an id survives the round trip through BIGINT."""
    return re.fullmatch(r"0|-?[1-9][0-9]{0,18}", text) is not None and -(2**63) <= int(text) < 2**63


def as_shown(texts: Sequence[str], column_is_text: bool) -> Sequence[Id]:
    """Ids in the type of their column, if they all fit it."""
    return texts if column_is_text or not all(map(is_integer, texts)) else list(map(int, texts))


def as_stored(texts: Sequence[str], column_is_text: bool) -> Sequence[Id]:
    """Ids in the type of their column. One that does not fit becomes one that nothing has."""
    if column_is_text:
        return texts
    return [int(text) if is_integer(text) else _NOBODY + i for i, text in enumerate(texts)]


def checked_n(n: int) -> int:
    if not isinstance(n, Integral) or not 1 <= int(n) <= MOST_N:
        raise UsageError("bad_list_length", most=MOST_N, n=n)
    return int(n)
