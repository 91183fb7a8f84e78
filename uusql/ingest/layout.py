"""Finds the delimiter, the header and the first row of data in the opening lines of a file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from uusql.core.errors import InputError
from uusql.ingest import names

LINE_LIMIT = 2**20
COLUMN_LIMIT = 20_000
SAMPLE_LINES = 200
NO_DELIMITER = "\x1f"
# In order of preference: 3,5 is common in a file of semicolons, and the reverse is not.
DELIMITERS = ("::", "\t", ";", "|", ",")
_TITLE_ROWS = 30


@dataclass(frozen=True)
class Expected:
    """What kind of table the caller is after."""

    named: tuple[str, ...] = ()
    """Column names that the user gave."""
    one_column: bool = False
    """A list of ids or titles, which need not have a delimiter."""
    wide: bool = False
    sheet: str = "rating"
    """A pattern for the usual names of its sheet in a workbook."""


@dataclass(frozen=True)
class Layout:
    delimiter: str
    quote: str
    escape: str
    skip: int
    """Lines before the first row of data."""
    title_lines: int
    header: list[str] | None
    width: int
    sample: list[list[str]]


def records(
    lines: Iterable[str], delimiter: str, escape: str = '"', *, strict: bool = False
) -> Iterator[tuple[int, list[str]]]:
    """Each record, with the number of the line on which it ends. No `escape` means no quoting."""
    if not (escape and _quote(delimiter)):
        split = (
            line.rstrip("\r\n").split(delimiter) if line.strip("\r\n") else [] for line in lines
        )
        yield from enumerate(split, 1)
        return
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        escapechar=None if escape == '"' else escape,
        skipinitialspace=delimiter != " ",
        strict=strict,
    )
    for record in reader:
        yield reader.line_num, record


def sniff(text: str, label: str, expected: Expected, escape: str = '"') -> Layout:
    stated = re.match(r'"?sep=(.)"?[^\w\n]*\n', text, re.IGNORECASE)

    def rows(delimiter: str) -> list[tuple[int, list[str]]]:
        found = records(io.StringIO(text), delimiter, escape)
        cleaned = ((line, [cell.strip() for cell in record]) for line, record in found)
        return [(line, row) for line, row in cleaned if any(row) and not (stated and line == 1)]

    delimiter = (
        stated[1]
        if stated
        else _delimiter(text, {d: rows(d) for d in (*DELIMITERS, " ")}, expected)
    )
    numbered = rows(delimiter)
    if not numbered:
        raise InputError("empty_input", label=label)
    table = [row for _, row in numbered]
    start = _start(table, expected)
    has_header = _is_header(table[start], table[start + 1 :], expected)
    if has_header:
        skip = numbered[start][0]
    else:
        skip = numbered[start - 1][0] if start else int(bool(stated))
    sample = table[start + has_header :]
    width = len(table[start]) if has_header else _usual_width(sample)
    if width > COLUMN_LIMIT:
        raise InputError("too_many_columns", label=label, width=width, most=COLUMN_LIMIT)
    header = table[start] if has_header else None
    quote = _quote(delimiter) if escape else ""
    return Layout(delimiter, quote, escape if quote else "", skip, start, header, width, sample)


def _quote(delimiter: str) -> str:
    # MovieLens's own formats quote nothing, and have titles that start with a quote.
    return "" if delimiter == "::" else '"'


def _usual_width(table: list[list[str]]) -> int:
    counts = Counter(map(len, table))
    return max(counts, key=lambda width: (counts[width], width))


def _names_columns(row: list[str], expected: Expected) -> bool:
    given = {name.lower() for name in expected.named} & {cell.lower() for cell in row}
    known = len(names.roles(row)) + sum(not name.isdigit() for name in given)
    return (
        known >= 2
        or (known == 1 and len(list(filter(None, row))) == 1 and expected.one_column)
        or names.heads_items(row)
    )


def _delimiter(
    text: str, parsed: dict[str, list[tuple[int, list[str]]]], expected: Expected
) -> str:
    def fitness(delimiter: str) -> tuple[bool, float, float]:
        table = [row for _, row in parsed[delimiter]] or [[]]
        width = _usual_width(table)
        headed = any(len(row) > 1 and _names_columns(row, expected) for row in table[:_TITLE_ROWS])
        split = sum(len(row) > 1 for row in table) / len(table)
        even = sum(len(row) == width for row in table) / len(table)
        return headed, round(split * 4), round(even * 4) * (width > 1)

    best = max(DELIMITERS, key=fitness)
    headed, split, even = fitness(best)
    if expected.one_column and not headed:
        # In a bare list, a comma and a space are part of a title, as in: Godfather, The
        in_titles = f"{best} " in re.sub('"[^"]*"', "", text)
        has_ids = all(names.is_number(row[0]) for _, row in parsed[best][1:] or parsed[best])
        return best if split == even == 4 and (has_ids or not in_titles) else NO_DELIMITER
    return " " if not headed and split < 2 and fitness(" ")[1] >= 2 else best


def _start(table: list[list[str]], expected: Expected) -> int:
    """The first row that is not a title or a comment above the table."""
    top = table[:_TITLE_ROWS]
    if not expected.wide:
        for index, row in enumerate(top):
            if _names_columns(row, expected):
                return index
    if _usual_width(table) > 1:
        for index, row in enumerate(top):
            filled = [cell for cell in row if cell]
            is_comment = row[0].startswith("# ")
            if not is_comment and (len(filled) > 1 or names.is_number(filled[0])):
                return index
    return 0


def _is_header(row: list[str], below: list[list[str]], expected: Expected) -> bool:
    if expected.wide or _names_columns(row, expected):
        return True
    first = names.plain(row[0])
    if first == "id" or (len(row) > 1 and names.roles(row[:1])):
        return True
    if any(re.search(r"\d", cell) for cell in row) or not below:
        return False
    # Words, above a column in which every value has a digit.
    return any(
        all(index < len(other) and re.search(r"\d", other[index]) for other in below)
        or (
            any(index < len(other) and names.is_number(other[index]) for other in below)
            and index > 1
        )
        for index in range(len(row))
        if row[index] and len(row) > 1
    )
