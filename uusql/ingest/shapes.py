"""Refuses a table whose first rows show that it does not have one rating or event to a row."""

import re
from collections import Counter
from itertools import pairwise
from statistics import median

from uusql.core.errors import InputError
from uusql.core.wording import Note
from uusql.ingest import names
from uusql.ingest.layout import SAMPLE_LINES
from uusql.ingest.table import Table

_IDS = r"\[.+,.+\]|\d+([ ,;|] ?\d+){2,}"
_HIGHEST_STARS = 10


def refuse_lists(table: Table) -> None:
    """Read as columns, a list's second item would be a rating, and the rest bad rows."""
    header, rows = table.header or [], table.sample
    if "rating" in names.roles(header):
        return
    filled = [sum(map(bool, row)) for row in rows]
    if len(names.roles(header)) > 1:
        is_ragged = sum(count > len(header) for count in filled) > max(1, len(rows) / 4)
    else:
        # A spreadsheet pads its rows to one length, so there the gaps at their ends tell.
        is_padded = len(table.types) > 4 and all(map(_has_no_gap, rows, filled))
        widths = Counter(filled if is_padded else map(len, rows))
        odd = len(rows) - max(widths.values(), default=0)
        # Ratings with and without a time are no lists.
        is_ragged = odd > max(1, len(rows) / 4) and not set(widths) <= {3, 4}
    lasts = table.values(1) if len(table.types) == 2 else []
    is_plural = re.search(
        r"(item|product|movie|id)s$|list$", names.plain(table.name(1) if lasts else "")
    )
    listing = rf"{_IDS}|.+[,;|].+" if is_plural else _IDS
    if is_ragged or sum(bool(re.fullmatch(listing, cell)) for cell in lasts) > len(lasts) / 2:
        raise InputError("looks_like_lists", label=table.label, wide=Note("maybe_wide"))


def refuse_short_lists(table: Table) -> None:
    """Lists of two or three numbers fill the columns of ratings, so only their values tell."""
    rows = [row[:3] for row in table.sample if len(row) > 2]
    if table.header or not table.delimiter or len(rows) < 4:
        return
    if not all(item.isdecimal() and third.isdecimal() and item != third for _, item, third in rows):
        return
    items, thirds = ([int(row[index][:18]) for row in rows] for index in (1, 2))
    are_alike = all(min(a) <= median(b) <= max(a) for a, b in ((items, thirds), (thirds, items)))
    have_a_line_each = len({row[0] for row in rows}) == len(rows) < SAMPLE_LINES / 2
    if are_alike and (max(thirds) > _HIGHEST_STARS or have_a_line_each):
        raise InputError("maybe_lists", label=table.label)


def _has_no_gap(row: list[str], filled: int) -> bool:
    return all(row[:filled])


def refuse_groups(table: Table) -> None:
    """Under its header, a report may name a customer once, above the rows that are theirs."""
    rows = [list(filter(None, row)) for row in table.sample]
    heads = sum(len(row) == 1 < len(below) for row, below in pairwise(rows))
    if table.header and heads > 1 and len(rows[0]) == 1:
        raise InputError("heading_lines", label=table.label, place=table.place(1), text=rows[0][0])
