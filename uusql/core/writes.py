"""Whose events the latest small writes were about, so that what is kept of the others can stay."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

MOST_REMEMBERED = 1000


class Write(NamedTuple):
    user_id: frozenset[str]
    item_id: frozenset[str]


def touched(
    writes: Sequence[Write], then: Mapping[str, int], now: Mapping[str, int], column: str
) -> set[str] | None:
    """The ids in a column that were written between two revisions, or None if more has changed.

    `writes` are those that led to the revisions `now`, each of which raised that of the ratings.
    """
    count = now["ratings"] - then["ratings"]
    if not 0 <= count <= len(writes) or any(now[p] != n for p, n in then.items() if p != "ratings"):
        return None
    return set().union(*(getattr(write, column) for write in writes[len(writes) - count :]))
