"""What a user can say about a file, where the file does not say it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from uusql.core.errors import UsageError
from uusql.ingest.names import is_number

ROLES = ("user", "item", "rating", "time")
EVENT_ROLES = {"quantity": "quantity", "order": "order_id", "event": "event"}
"""What only a log has, and the column in which each is stored."""
_CHOICES = {
    "wide": ("users", "items"),
    "layout": ("lists", "baskets"),
    "decimal": (".", ","),
    "date_order": ("dmy", "mdy"),
}


@dataclass(frozen=True)
class ReadOptions:
    """A column is a name, a number from 1, or "none"."""

    user: str | int | None = None
    item: str | int | None = None
    rating: str | int | None = None
    time: str | int | None = None
    quantity: str | int | None = None
    order: str | int | None = None
    event: str | int | None = None
    scale: tuple[float, float] | None = None
    missing: Sequence[str | float] = ()
    wide: str | None = None
    ignore: Sequence[str | int] = ()
    layout: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    table: str | None = None
    skip_bad_rows: bool = False

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if (value := getattr(self, name)) not in (None, *choices):
                one, other = choices
                raise UsageError("bad_reading_choice", name=name, one=one, other=other, value=value)
        if self.scale is not None:
            try:
                low, high = map(float, self.scale)
            except ValueError:
                low = high = math.nan
            if not -math.inf < low < high < math.inf:
                raise UsageError("bad_scale", scale=self.scale)
            object.__setattr__(self, "scale", (low, high))
        for name in ("missing", "ignore"):
            if isinstance(value := getattr(self, name), str | int | float):
                object.__setattr__(self, name, (value,))
        if self.ignore and not (self.wide or self.layout):
            raise UsageError("ignore_without_wide")
        if self.layout and (others := [*self.columns(), *["wide"] * bool(self.wide)]):
            raise UsageError("option_with_layout", name=others[0])
        if self.wide and self.columns():
            raise UsageError("column_with_wide", role=next(iter(self.columns())))

    @property
    def ignored_texts(self) -> list[str]:
        return [str(label).strip() for label in self.ignore]

    @property
    def missing_texts(self) -> list[str]:
        return [str(value).strip() for value in self.missing]

    @property
    def missing_numbers(self) -> list[float]:
        return [float(text.replace(",", ".")) for text in self.missing_texts if is_number(text)]

    def columns(self) -> dict[str, str]:
        named = {role: getattr(self, role) for role in (*ROLES, *EVENT_ROLES)}
        return {role: str(column) for role, column in named.items() if column is not None}
