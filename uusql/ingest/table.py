"""Any input, as a relation whose columns are c0, c1, ..."""

from collections.abc import Callable
from dataclasses import dataclass, field

from uusql.graph.quoting import Sql


def _row(number: int) -> str:
    return f"row {number:,}"


@dataclass
class Table:
    label: str
    relation: Sql
    header: list[str] | None
    types: list[str]
    sample: list[list[str]]
    """The first rows as text, with an empty string for a null."""
    place: Callable[[int], str] = _row
    """Says where the row with this number, from 1, stands in the input."""
    rejected: Callable[[], int] = int
    """After a scan: raises for a line that is not a row or, if asked to skip them, counts them."""
    padded: bool = True
    delimiter: str = ""
    position: Sql = field(default=Sql("row_number() OVER ()"))
    layout: str | None = None
    """Of the lines that its rows were made from, if those were lists or baskets."""
    notes: list[str] = field(default_factory=list)

    def values(self, index: int) -> list[str]:
        return [row[index] for row in self.sample if index < len(row) and row[index]]

    def used_columns(self) -> list[int]:
        """Without the empty columns that a spreadsheet leaves around a table."""
        indexes = range(len(self.types))
        return [i for i in indexes if (self.header and self.header[i]) or self.values(i)]

    def name(self, index: int) -> str:
        return self.header[index] if self.header and self.header[index] else f"column {index + 1}"
