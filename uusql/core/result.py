"""What a question to the recommender returns."""

import html
from collections import namedtuple
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, overload

from uusql.core.wording import Note

_MOST_SHOWN = 100


@lru_cache(maxsize=256)
def _row_type(columns: tuple[str, ...]) -> Any:
    return namedtuple("Row", columns, rename=True)


def _as_html(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.4f}"
    return "" if value is None else html.escape(str(value))


@dataclass
class Result(Sequence[Any]):
    """A small table: a sequence of named tuples that converts to pandas, Polars and Arrow."""

    columns: list[str]
    rows: list[tuple[Any, ...]]
    notes: list[str] = field(default_factory=list)
    """What the command line prints to standard error, such as ids that were not found."""
    reasons: list[str | None] = field(default_factory=list)
    """For predictions: why each row has no score, or None where it has one."""

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Any]:
        return map(self._row._make, self.rows)

    @overload
    def __getitem__(self, index: int) -> Any: ...
    @overload
    def __getitem__(self, index: slice) -> list[Any]: ...
    def __getitem__(self, index: int | slice) -> Any:
        if isinstance(index, slice):
            return list(map(self._row._make, self.rows[index]))
        return self._row._make(self.rows[index])

    @property
    def _row(self) -> Any:
        return _row_type(tuple(self.columns))

    def _repr_html_(self) -> str:
        """How a notebook shows it."""

        def row(tag: str, values: Sequence[Any]) -> str:
            return f"<tr>{''.join(f'<{tag}>{_as_html(value)}</{tag}>' for value in values)}</tr>"

        body = "".join(row("td", values) for values in self.rows[:_MOST_SHOWN])
        cut = [f"the first {_MOST_SHOWN} of {len(self):,} rows"] * (len(self) > _MOST_SHOWN)
        notes = "".join(f"<p>{_as_html(note)}</p>" for note in (*cut, *self.notes))
        table = f"<table><thead>{row('th', self.columns)}</thead><tbody>{body}</tbody></table>"
        # These classes keep a notebook from reading dollar signs as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{table}{notes}</div>'

    def column(self, name: str) -> list[Any]:
        index = self.columns.index(name)
        return [row[index] for row in self.rows]

    def notes_on_unscored(self) -> list[str]:
        """The `reasons` as notes, for a format that has no place for them."""
        rows = zip(self, self.reasons, strict=False)
        return [Note("no_score_for", item=row.item_id, why=why) for row, why in rows if why]

    def to_dicts(self) -> list[dict[str, Any]]:
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def to_pandas(self) -> Any:
        import pandas

        return pandas.DataFrame(self.rows, columns=self.columns)

    def to_polars(self) -> Any:
        import polars

        return polars.DataFrame(self.rows, self.columns, orient="row", infer_schema_length=None)

    def to_arrow(self) -> Any:
        import pyarrow

        return pyarrow.table({name: self.column(name) for name in self.columns})
