"""Standard output: a result as text, CSV or JSON."""

import csv
import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from decimal import Decimal
from typing import Any

from uusql.cli import terminal
from uusql.cli.options import Output
from uusql.core import spreadsheets
from uusql.core.errors import UusqlError
from uusql.core.result import Result

Lines = Callable[[Result], Iterable[str]]


def show(result: Result, output: Output, as_text: Lines | None = None) -> None:
    terminal.end_progress()
    if getattr(output, "show_sql", False):
        print(result.rows[0][0])
    elif getattr(output, "show_plan", False) and output.is_text:
        print_lines(_plan(result))
    elif output.format == "json":
        _print_json(result)
    elif output.format == "csv":
        _print_csv(result)
    else:
        print_lines((as_text or table)(result))
    sys.stdout.flush()
    terminal.note(*result.notes)


def print_lines(lines: Iterable[str]) -> None:
    terminal.end_progress()
    sys.stdout.writelines(terminal.harmless(line) + "\n" for line in lines)


def table(result: Result, decimals: int | None = 4) -> Iterator[str]:
    """Aligned columns, with numbers to the right."""

    def cell(value: Any) -> str:
        if isinstance(value, float) and decimals is not None:
            return f"{value:.{decimals}f}"
        return "" if value is None else terminal.harmless(value)

    cells = [result.columns, *([cell(value) for value in row] for row in result.rows)]
    indexes = range(len(result.columns))
    widths = [max(len(row[index]) for row in cells) for index in indexes]
    is_text = [any(isinstance(row[index], str) for row in result.rows) for index in indexes]
    for row in cells:
        padded = (
            row[i].ljust(widths[i]) if is_text[i] else row[i].rjust(widths[i]) for i in indexes
        )
        yield "  ".join(padded).rstrip()


def _plan(result: Result) -> Iterator[str]:
    for number, stage in enumerate(result, 1):
        yield f"{number}. {stage.stage}, {stage.runs}" + f", from {stage.reads}" * bool(stage.reads)
        yield from [f"   {stage.about}"] * bool(stage.about)


def _print_json(result: Result) -> None:
    def plain(value: Any) -> Any:
        if isinstance(value, Decimal):
            return float(value)
        if isinstance(value, dict):
            return {str(key): plain(member) for key, member in value.items()}
        if isinstance(value, list | tuple):
            return list(map(plain, value))
        return None if isinstance(value, float) and not math.isfinite(value) else value

    # ASCII only, so that no control character reaches a terminal.
    rows = (json.dumps(plain(row), default=str) for row in result.to_dicts())
    print("[" + ",\n ".join(rows) + "]")


def _print_csv(result: Result) -> None:
    neutralized = 0

    def cell(column: str, value: Any) -> Any:
        nonlocal neutralized
        if not isinstance(value, str):
            return value
        if column.endswith("_id"):
            if re.search(spreadsheets.ID_FORMULA, value, re.DOTALL | re.ASCII):
                raise UusqlError("formula_id_in_output", value=value)
        elif re.search(spreadsheets.TEXT_FORMULA, value):
            neutralized += 1
            value = spreadsheets.NEUTRALIZER + value
        return terminal.harmless(value) if on_terminal else value

    on_terminal = sys.stdout.isatty()
    rows = [[cell("", column) for column in result.columns]]
    rows += [list(map(cell, result.columns, row)) for row in result.rows]
    csv.writer(sys.stdout, lineterminator="\n").writerows(rows)
    if neutralized:
        result.notes.append(spreadsheets.neutralized_note(neutralized))
