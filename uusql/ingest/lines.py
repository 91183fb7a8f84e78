"""Text with a list on each line: an id and its items, or a basket."""

import csv
import re
from array import array
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from uusql.core.errors import InputError
from uusql.core.wording import Note
from uusql.ingest import captions, names
from uusql.ingest.files import File, temporary
from uusql.ingest.layout import DELIMITERS, NO_DELIMITER, SAMPLE_LINES, records
from uusql.ingest.options import ReadOptions

_HEADING = re.compile(r"(user|customer|basket|order|transaction|item|product)s?(ids?)?\d*")
_NO_LIST = re.compile(r"\s*$|# |```|sep=.\W*$")


class Pairs(NamedTuple):
    file: File
    """With a row for each item of each list."""
    lines: Sequence[int]
    """The line that each row comes from."""
    notes: list[str]


def as_pairs(file: File, options: ReadOptions, work: Path) -> Pairs:
    has_ids = options.layout == "lists"
    with file.path.open(encoding="utf-8") as text:
        head = ["\n" if _NO_LIST.match(line) else line for line in islice(text, SAMPLE_LINES)]
    titles = captions.title_lines(head, options.ignored_texts, file.label)
    skip = max(titles, default=0)
    head = list(filter(str.strip, head[skip:]))
    lists = partial(_lists, file, head, skip, has_ids)
    captions.refuse_count_line(lists, file.label)
    captions.refuse_possible_title(lists, file.label, is_spaced=_delimiter(head) == " ")

    path, lines = temporary(work), array("L")
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.writer(out, lineterminator="\n")
        writer.writerow(["user", "item", "order"][: 2 if has_ids else 3])
        for number, (line, owner, items) in enumerate(lists(), 1):
            # A basket's number is both its user and its order.
            writer.writerows((owner, i) if has_ids else (number, i, number) for i in items)
            lines.extend([line] * len(items))
    if not lines:
        raise InputError("no_rows", label=file.label)
    skipped = Note("skipped_title", count=len(titles), label=file.label)
    return Pairs(File(path, file.label), lines, [skipped] if titles else [])


def _lists(
    file: File, head: list[str], skip: int, has_ids: bool
) -> Iterator[tuple[int, str, list[str]]]:
    """Each list's line, id and items. `head` is the first lists, which start after `skip` lines."""
    delimiter = _delimiter(head)
    first = [row for _, row in records(head, delimiter) if _cells(row)]
    margin = min((row.index(next(filter(None, row))) for row in first), default=0)
    inner = NO_DELIMITER
    if has_ids and all(len(_cells(row)) <= 2 for row in first):  # all items in one cell
        inner = _delimiter([_cells(row)[-1] for row in first])
    with file.path.open(encoding="utf-8", newline="") as text:
        kept = ("\n" if _NO_LIST.match(line) else line for line in islice(text, skip, None))
        rows = ((skip + line, row) for line, row in records(kept, delimiter) if _cells(row))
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
