"""What a user can say about a file, where the file does not say it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from uusql.core.errors import UsageError

_CHOICES = {"wide": ("users", "items"), "decimal": (".", ","), "date_order": ("dmy", "mdy")}


@dataclass(frozen=True)
class ReadOptions:
    """A column is a name, a number from 1, or "none"."""

    user: str | int | None = None
    item: str | int | None = None
    rating: str | int | None = None
    time: str | int | None = None
    scale: tuple[float, float] | None = None
    missing: Sequence[str | float] = ()
    wide: str | None = None
    encoding: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    table: str | None = None
    skip_bad_rows: bool = False

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise UsageError(
                    f"--{name.replace('_', '-')} must be {choices[0]!r} or {choices[1]!r}, "
                    f"not {getattr(self, name)!r}"
                )
        if self.scale is not None:
            try:
                low, high = map(float, self.scale)
            except ValueError:
                low = high = math.nan
            if not -math.inf < low < high < math.inf:
                raise UsageError(f"--scale takes the lowest rating, then the highest: {self.scale}")
            object.__setattr__(self, "scale", (low, high))
        if isinstance(self.missing, str | int | float):
            object.__setattr__(self, "missing", (self.missing,))
        if self.wide and self.columns():
            raise UsageError(f"--{next(iter(self.columns()))} makes no sense with --wide")

    def columns(self) -> dict[str, str]:
        named = {"user": self.user, "item": self.item, "rating": self.rating, "time": self.time}
        return {role: str(column) for role, column in named.items() if column is not None}
