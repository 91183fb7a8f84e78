"""CSV and its relatives, as a table."""

import csv
import re
from collections import deque
from functools import partial
from itertools import chain, islice, pairwise

from uusql.core.errors import InputError
from uusql.core.wording import Note
from uusql.engines.session import Session
from uusql.graph.quoting import Sql, exact_path
from uusql.graph.render import render
from uusql.ingest.files import File
from uusql.ingest.layout import LINE_LIMIT, SAMPLE_LINES, Expected, Layout, records, sniff
from uusql.ingest.table import Table
from uusql.ingest.text import Survey

_CAUSES = {
    "TOO MANY COLUMNS": "line_has_more",
    "MISSING COLUMNS": "line_has_fewer",
    "UNQUOTED VALUE": "line_has_stray_quote",
    "LINE SIZE OVER MAXIMUM": "line_is_long",
}


def delimited_table(
    session: Session, file: File, survey: Survey, expected: Expected, skip_bad_rows: bool
) -> Table:
    with file.path.open(encoding="utf-8") as stream:
        head = "".join(islice(stream, SAMPLE_LINES))
    layout = sniff(head, file.label, expected, "\\" if survey.escapes_by_backslash else '"')
    if survey.quotes and layout.delimiter in "\t|" and _quotes_are_text(file, layout, head):
        layout = sniff(head, file.label, expected, escape="")
    if layout.header is None and layout.width > 1:
        _refuse_headings(file, layout)
    quotes = survey.quotes if layout.quote else 0
    if quotes % 2 or (quotes and survey.last_quote_opens):
        _refuse_open_quote(file, layout)
    scan = render(
        "ingest/csv",
        **vars(layout),
        path=exact_path(file.path),
        # DuckDB cannot pad short rows in parallel where a quoted cell may span lines.
        parallel=quotes == 0,
        line_limit=LINE_LIMIT,
        rejects_limit=0 if skip_bad_rows else 1000,
    )
    titles = Note("skipped_title", count=layout.title_lines, label=file.label)
    return Table(
        file.label,
        Sql(f"(\n{scan}\n)"),
        layout.header,
        ["VARCHAR"] * layout.width,
        layout.sample,
        place=partial(_line, file, layout),
        rejected=partial(_rejected, session, file.label, layout.width, skip_bad_rows),
        padded=survey.has_spaces or (survey.has_tabs and layout.delimiter != "\t"),
        delimiter=layout.delimiter,
        notes=[titles] if layout.title_lines else [],
    )


def _quotes_are_text(file: File, layout: Layout, head: str) -> bool:
    """Much tab-separated text quotes nothing, which shows where a quote makes no sense as one."""
    lines = head.splitlines()
    whole = re.compile(r'(^|[\t|]) *"[^"]*" *($|[\t|])')
    if sum(bool(whole.search(line)) for line in lines) > len(lines) / 2:
        return False
    try:
        with file.path.open(encoding="utf-8", newline="") as stream:
            deque(records(stream, layout.delimiter, layout.escape, strict=True), maxlen=0)
    except csv.Error:
        return True
    return False


def _refuse_headings(file: File, layout: Layout) -> None:
    """A line like "17:" may say whom the rows below it are about. Without it, they are wrong."""
    with file.path.open(encoding="utf-8", newline="") as stream:
        found = records(stream, layout.delimiter, layout.escape)
        rows = ((line, cells) for line, record in found if (cells := list(filter(None, record))))
        line, first = next(rows)
        if len(first) > 1 or len({len(row) for row in layout.sample} - {1}) > 1:
            return
        comes_again = (
            len(a) == 1 < len(b) for (at, a), (_, b) in pairwise(rows) if at > layout.skip
        )
        if re.fullmatch(r"\d+:", first[0].strip()) or any(comes_again):
            place = f"line {line}"
            raise InputError("heading_lines", label=file.label, place=place, text=first[0][:60])


def _refuse_open_quote(file: File, layout: Layout) -> None:
    """After a quote that is never closed, DuckDB drops the rest of the file in silence."""
    with file.path.open(encoding="utf-8", newline="") as stream:
        lines = chain(islice(stream, layout.skip, None), ["\n", "end"])
        ends = deque(records(lines, layout.delimiter, layout.escape), maxlen=2)
    if ends[-1][1] != ["end"]:
        line = layout.skip + (ends[0][0] if len(ends) == 2 else 0) + 1
        raise InputError("open_quote", label=file.label, line=line)


def _line(file: File, layout: Layout, row: int) -> str:
    """DuckDB counts rows, and passes over empty lines. Only an error needs the line."""
    with file.path.open(encoding="utf-8", newline="") as stream:
        found = records(islice(stream, layout.skip, None), layout.delimiter, layout.escape)
        lines = (line for line, record in found if record or layout.width == 1)
        return f"line {layout.skip + next(islice(lines, row - 1, None), row)}"


def _rejected(session: Session, label: str, width: int, skip_bad_rows: bool) -> int:
    count, line, cause, text, runs_on = session.rows(render("ingest/rejects"))[0]
    if count and (runs_on or not skip_bad_rows):
        problem = Note(_CAUSES.get(cause, "line_is_odd"), width=width, mib=LINE_LIMIT // 2**20)
        code = "unsplit_line" if runs_on else "skippable_line"
        raise InputError(code, label=label, line=line, text=text, problem=problem)
    return int(count)
