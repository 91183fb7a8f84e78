"""A sheet of users by items, as a table with one row a cell."""

from collections import Counter
from dataclasses import replace
from statistics import median_high, median_low
from typing import Any, NamedTuple

from uusql.core.errors import InputError, UsageError
from uusql.core.ids import as_texts
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.ingest import names
from uusql.ingest.events import Run
from uusql.ingest.options import ReadOptions
from uusql.ingest.scales import MARKS, scale_around
from uusql.ingest.table import Table


class Line(NamedTuple):
    """A row or a column of the sheet, as in sql/ingest/sheet_lines.sql."""

    label: str
    cells: int
    filled: int
    numbers: int
    uneven: int
    low: float
    high: float
    lowest: float
    highest: float
    is_top: bool
    """Whether each of its cells is the highest of the line that it crosses."""
    is_bottom: bool

    @property
    def is_even(self) -> bool:
        """Mostly whole and half numbers, as averages are not."""
        return self.uneven <= self.numbers / 3


def long_form(sheet: Table, options: ReadOptions, run: Run, *, holds_counts: bool) -> Table:
    """Refuses a sheet without labels, and one with rows or columns that are not ratings."""
    label, *cells = sheet.used_columns() or [0]
    if not cells or sheet.header is None:
        raise InputError("not_wide", label=sheet.label)
    labels = [sheet.header[index] for index in cells]
    if "" in labels:
        raise InputError("unlabelled", label=sheet.label, name=sheet.name(cells[labels.index("")]))
    _check_labels(sheet, labels)
    every = render("ingest/unpivot", source=sheet.relation, label=label, cells=cells, names=labels)
    ignored = options.ignored_texts
    kept = render("ingest/kept_cells", cells=every, ignored=[*ignored, "\n"])

    values: dict[str, Any] = {
        "cells": kept,
        "decimal": options.decimal,
        "missing": ["", *options.missing_texts],
    }
    values["marks"] = [*MARKS, *options.missing_numbers]
    rows, columns = (
        [Line(*line) for line in run(render("ingest/sheet_lines", side=Sql(side), **values))]
        for side in ("c0", "c1")
    )
    if unknown := [each for each in ignored if each not in labels]:
        found = {text for (text,) in run(f"SELECT DISTINCT trim(c0) FROM ({every})")}
        if unknown := [each for each in unknown if each not in found]:
            raise UsageError("nothing_to_ignore", label=sheet.label, name=unknown[0])
    width = sum(each not in ignored for each in labels)
    _check_labels(sheet, [row.label for row in rows for _ in range(row.cells // width)])
    if odd := [*_odd(rows, options, holds_counts), *_odd(columns, options, holds_counts)]:
        if heading := [name for name in odd if names.roles([name]) & {"user", "item"}]:
            raise InputError("misplaced_labels", label=sheet.label, name=heading[0])
        raise InputError("not_ratings_in_sheet", label=sheet.label, names=odd, first=odd[0])

    first = [
        [row[label], name, row[index]]
        for row in sheet.sample[:20]
        for index, name in zip(cells, labels, strict=True)
        if index < len(row) and name not in ignored and row[label] not in ignored
    ]
    return replace(
        sheet,
        relation=Sql(f"(\n{kept}\n)"),
        header=[f"rows ({options.wide})", "header", "cells"],
        types=["VARCHAR"] * 3,
        sample=[cell for cell in first if cell[2] not in ("", *options.missing_texts)],
        position=Sql("cell_number"),
        place=lambda cell: sheet.place(cell // len(cells)),
    )


def _check_labels(sheet: Table, labels: list[str]) -> None:
    """Where labels are lacking, ratings stand in their place."""
    repeated = [label for label, count in Counter(as_texts(labels)).items() if label and count > 1]
    fractions = list(filter(names.is_fraction, labels))
    if repeated or fractions:
        code = "repeated_labels" if repeated else "fractional_labels"
        raise InputError(code, label=sheet.label, labels=repeated or fractions)


def _odd(lines: list[Line], options: ReadOptions, holds_counts: bool) -> list[str]:
    """The labels of the lines that, by name or by their values, are unlike most."""
    lines = [line for line in lines if line.label and line.filled]
    rated = [line for line in lines if line.numbers]
    if not rated:
        return []
    usual = median_high(each.lowest for each in rated), median_low(each.highest for each in rated)
    bottom, top = scale_around(*usual)
    low, high = options.scale or (bottom, max(top, 5))
    mostly = 0.7 * len(lines)
    are_even = sum(line.is_even for line in lines) >= mostly
    are_numbered = sum(names.is_number(line.label) for line in lines) >= mostly

    extremes = {"min", "max"}  # alone, Max may be a name
    has_extremes = extremes <= {names.plain(line.label) for line in lines}

    def is_odd(line: Line) -> bool:
        if (name := names.plain(line.label)) in extremes:
            holds_them = line.filled == line.cells and (
                line.is_top if name == "max" else line.is_bottom
            )
            if has_extremes or holds_them:
                return True
        if names.is_summary(line.label) or names.is_trait(line.label):
            return True
        # A summary or a trait has few gaps.
        if line.filled < max(3, 0.75 * line.cells):
            return False
        if not line.numbers or len(lines) < 4:
            return not line.numbers
        if not holds_counts and not low <= line.low <= line.high <= high:
            return True
        is_worded = are_numbered and line.filled == line.cells and not names.is_number(line.label)
        return not options.scale and (is_worded or (are_even and not line.is_even))

    return [line.label for line in lines if is_odd(line)]
