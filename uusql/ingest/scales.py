"""Asks about numbers that were taken for ratings, where they do not look like ratings."""

import math
from statistics import median

from uusql.core.errors import InputError
from uusql.graph.render import render
from uusql.ingest import names
from uusql.ingest.events import Events

Range = tuple[float, float]
MARKS = (-9999.0, -999.0, -99.0, -9.0, -1.0, 99.0, 999.0, 9999.0)
"""What people write for "not rated"."""


def scale_around(low: float, high: float) -> Range:
    """The widest of the usual scales that such ratings may be on. Most have no 0."""
    top = next((top for top in (1, 5, 10, 100) if max(high, -low) <= top), math.inf)
    return (1e-9 if low > 0 else 0 if low == 0 else -top), top


def check_values(events: Events, *, is_stated: bool) -> None:
    """`is_stated`: the user has said that the column holds ratings."""
    low, high = events.profile.lowest, events.profile.highest
    if low is None or high is None or low == high:
        return
    # Hardly anyone rates every item, so in a sheet without a gap the zeros are likely the gaps.
    lacks_gaps = bool(events.options.wide) and low == 0 and high >= 3 and not events.profile.empty
    if _is_usual(events, low, high) and not lacks_gaps:
        return
    rows = events.query(numbered=False)
    query = render("ingest/spread", events.dialect, events=rows, low=low, high=high)
    count, at_low, small, fractions, second_low, second_high = events.run(query)[0]
    table, index = events.table, events.chosen["rating"]
    counts_the_rows = high == count - 1 > max(10, 2 * second_high)
    if counts_the_rows and not table.header and table.values(index)[:1] == [str(count - 1)]:
        raise InputError("count_line", label=table.label, place=table.place(1), count=count - 1)
    about = {"label": table.label, "name": events.name("rating"), "low": low, "high": high}

    mostly_low = at_low > 0.4 * count + 3 and high >= 3
    is_apart = second_low >= 0 and high > 2 if low > -99 else second_low > low / 4
    if (low < 0 and low in MARKS and is_apart) or (low == 0 and mostly_low) or lacks_gaps:
        raise InputError("maybe_unrated", mark=int(low), scale=_typed(low, high), **about)
    if high > 0 and high in MARKS and second_high <= high / 4:
        raise InputError("maybe_unrated", mark=int(high), scale=_typed(low, high), **about)

    is_named = names.rank(table.name(index), "rating") == (0, 0)
    has_long_tail = high > 10 and count >= 5 and small >= 0.6 * count
    mostly_ones = low == 1 and mostly_low and not fractions and (high > 5 or not is_named)
    # Counts reach down to small numbers, however large they get. Prices need not.
    may_count = high > 100 and not is_named and low < max(10**5, high / 100)
    if not is_stated and (has_long_tail or mostly_ones or may_count):
        if events.options.wide:
            raise InputError("maybe_counts_in_sheet", scale=_typed(low, high), **about)
        column = table.name(index) if table.header else index + 1
        raise InputError("maybe_counts", column=column, **about)


def _is_usual(events: Events, low: float, high: float) -> bool:
    """The ends and the first rows clear most files, which spares them a second pass."""
    cells = events.table.values(events.chosen["rating"])
    first = [float(cell.replace(",", ".")) for cell in cells if names.is_number(cell)]
    if low < 0:
        return high <= 100 and abs(low + high) <= high / 10
    is_spread = first.count(low) < len(first) / 3 and median(first) > high / 5
    return high <= 100 and high not in MARKS and is_spread


def _typed(*scale: float) -> tuple[float, ...]:
    return tuple(int(end) if end.is_integer() else end for end in scale)
