"""A rendered query that knows what it reads."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from uusql.graph.quoting import Sql
from uusql.graph.walk import inputs_first

# No literal can hold this character, so it marks the gaps in a query's text.
_GAP = "\0"
PER_REQUEST = "request"
"""The slot of a relation that may read anything, and so is never kept."""
BLOCK_SLOTS = frozenset({"first", "last", "ids"})


def slot(name: str) -> Sql:
    """A gap for a value that comes with each request, so that a plan can be used again."""
    return Sql(f"{_GAP}{name}{_GAP}")


def gaps(text: str) -> list[str]:
    return text.split(_GAP)[1::2]


def filled(text: str, values: Mapping[str, str], *, partly: bool = False) -> Sql:
    parts = text.split(_GAP)
    parts[1::2] = [values.get(name, slot(name)) if partly else values[name] for name in parts[1::2]]
    return Sql("".join(parts))


@dataclass(frozen=True)
class Blocks:
    """How a relation is computed piece by piece, each piece for a block of its subjects."""

    subjects: "Relation"
    """Has a `position` from 1 up, a `stored_id`, and the `cost` of each in rows."""
    label: str
    most: int
    """Subjects in one block."""
    scans: float
    """Rows that a block reads, whichever subjects it has."""


@dataclass(frozen=True, eq=False)
class Relation:
    name: str
    text: str
    """A SELECT with a gap for each relation that it reads or, for a table, what follows FROM."""
    reads: tuple["Relation", ...] = field(default=(), repr=False)
    key: tuple[str, ...] | None = None
    """The columns that tell its rows apart, where some do."""
    columns: tuple[str, ...] = ()
    neighbors: str = ""
    """The id column whose values `neighbor_id` holds."""
    note: str = ""
    """What a row is, for a query of one line, which has no comment."""
    per_rating: bool = False
    """No larger than the ratings."""
    joined_by: str = "item_id"
    """Of such a one, the column on which it is joined with itself."""
    is_table: bool = False
    source: str = ""
    """For a table, the revision that outdates what is made from it."""
    volatile: bool = False
    staged: bool = False
    """Worth a table of its own, whatever reads it."""
    passing: bool = False
    """Needed only on the way to something that is kept."""
    apart: bool = False
    """Each row rests only on the events of the user, or the item, that is its key."""
    dense: bool = False
    """Its sums fill most of their keys' range, so an array beats a hash table."""
    blocks: Blocks | None = None
    aliases: tuple[str, ...] = ()
    """For a user's formula, the name under which it reads each of `reads`."""

    def but(self, **changes: Any) -> "Relation":
        return replace(self, **changes)

    def __html__(self) -> str:
        return str(self)

    def __str__(self) -> str:
        return slot(self.digest)

    def __hash__(self) -> int:
        return hash(self.digest)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Relation) and self.digest == other.digest

    @cached_property
    def digest(self) -> str:
        """The same for the same query over the same inputs, whichever settings led to it."""
        identity = (self.name, self.text, self.staged, [each.digest for each in self.reads])
        return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]

    @cached_property
    def slots(self) -> frozenset[str]:
        own = set(gaps(self.text)) - {each.digest for each in self.reads}
        slots = frozenset(own | {PER_REQUEST} if self.volatile else own)
        slots = slots.union(*(each.slots for each in self.reads))
        return slots - BLOCK_SLOTS if self.blocks else slots

    @cached_property
    def sources(self) -> frozenset[str]:
        return frozenset(filter(None, [self.source])).union(*(each.sources for each in self.reads))

    @property
    def is_summary(self) -> bool:
        """Whether it has at most a row for each user, or for each item."""
        return self.key is not None and len(self.key) <= 1

    @property
    def is_stored(self) -> bool:
        """Whether it is in a table by the time that anything reads it."""
        return self.is_table or self.blocks is not None

    @property
    def is_small(self) -> bool:
        return self.per_rating or self.is_summary

    @property
    def is_narrow(self) -> bool:
        """Whether it rests on what a request, or a block, is about."""
        return bool(self.slots - {PER_REQUEST})

    @property
    def is_one_line(self) -> bool:
        """Such a relation only renames or filters, and is written where it is read."""
        return "\n" not in self.text

    @property
    def about(self) -> str:
        """The comment that opens it, as one line."""
        lines = []
        for line in self.text.splitlines():
            if not line.startswith("--"):
                break
            lines.append(line.removeprefix("--").strip())
        return " ".join(lines) or self.note

    def like(self, other: "Relation") -> "Relation":
        """The same query, described as some of the other's rows."""
        parts = ("key", "columns", "neighbors", "per_rating")
        return self.but(**{part: getattr(other, part) for part in parts})

    def in_blocks(self, blocks: Blocks) -> "Relation":
        return self.but(blocks=blocks, reads=(*self.reads, blocks.subjects))

    def kind(self, column: str) -> str:
        """`user_id` or `item_id`, for one of its id columns."""
        return self.neighbors if column == "neighbor_id" else column

    def walk(self, seen: set["Relation"] | None = None) -> Iterator["Relation"]:
        """All that it reads, each before its readers, and then itself."""
        return inputs_first(self, lambda each: each.reads, set() if seen is None else seen)


def table(name: str, text: str, **details: Any) -> Relation:
    return Relation(name, text, is_table=True, **details)
