"""Text with a list on each line: an id and its items, or a basket."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import filterfalse, islice
from pathlib import Path

from uusql.core.errors import InputError
from uusql.core.wording import Note
from uusql.ingest import names
from uusql.ingest.files import File, temporary
from uusql.ingest.layout import DELIMITERS, NO_DELIMITER, SAMPLE_LINES, records
from uusql.ingest.table import Table

_HEADING = re.compile(r"(user|customer|basket|order|transaction|item|product)s?(ids?)?\d*")
_NO_LIST = re.compile(r"\s*$|# |```|sep=.\W*$")
_IDS = r"\[.+,.+\]|\d+([ ,;|] ?\d+){2,}"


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


def _has_no_gap(row: list[str], filled: int) -> bool:
    return all(row[:filled])


def as_pairs(file: File, layout: str, work: Path) -> tuple[File, Sequence[int]]:
    """A file with a row for each item, and the line that each row comes from."""
    path, lines = temporary(work), array("L")
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(["user", "item", "order"][: 2 if layout == "lists" else 3])
        for number, (line, owner, items) in enumerate(_lists(file, layout == "lists"), 1):
            # A basket's number is both its user and its order.
            writer.writerows(
                (owner, i) if layout == "lists" else (number, i, number) for i in items
            )
            lines.extend([line] * len(items))
    if not lines:
        raise InputError("no_rows", label=file.label)
    return File(path, file.label), lines


def _lists(file: File, has_ids: bool) -> Iterator[tuple[int, str, list[str]]]:
    """Each list's line, id and items."""
    with file.path.open(encoding="utf-8", newline="") as text:
        head = list(filterfalse(_NO_LIST.match, islice(text, SAMPLE_LINES)))
        delimiter = _delimiter(head)
        first = [row for _, row in records(head, delimiter) if _cells(row)]
        margin = min((row.index(next(filter(None, row))) for row in first), default=0)
        inner = NO_DELIMITER
        if has_ids and all(len(_cells(row)) <= 2 for row in first):  # all items in one cell
            inner = _delimiter([_cells(row)[-1] for row in first])
        text.seek(0)
        found = records(("\n" if _NO_LIST.match(line) else line for line in text), delimiter)
        rows = ((line, row) for line, row in found if _cells(row))
        if first and all(_HEADING.fullmatch(names.plain(cell)) for cell in _cells(first[0])):
            next(rows)
        for line, row in rows:
            owner = ""
            if has_ids:
                start = _cells(row) if delimiter == " " else row[margin:] or row
                owner, *row = start[0].split(": ", 1) + start[1:]
            if inner != NO_DELIMITER:
                row = [item.strip(" []'\"") for cell in row for item in cell.split(inner)]
            yield line, owner.strip().removesuffix(":"), _cells(row)


def _cells(row: list[str]) -> list[str]:
    return list(filter(None, map(str.strip, row)))


def _delimiter(lines: list[str]) -> str:
    """The mark that most lines have. A space parts items only where no mark does."""
    counts = {mark: sum(mark in line for line in lines) for mark in DELIMITERS}
    best = max(counts, key=counts.__getitem__)
    spaced = sum(" " in line.strip() for line in lines)
    return best if counts[best] else " " if spaced > len(lines) / 2 else NO_DELIMITER
