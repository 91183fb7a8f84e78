"""Reads a source of ratings or events, long or wide."""

from dataclasses import replace

from uusql.core.errors import InputError, UsageError
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.ingest.columns import choose, with_event_columns
from uusql.ingest.events import Events, Run
from uusql.ingest.options import EVENT_ROLES, ReadOptions
from uusql.ingest.sources import Reader, Source
from uusql.ingest.table import Table

EMPTY = ("empty_input", "no_rows_given", "no_rows", "only_header")
"""The codes of the errors about an input that has no rows at all."""


def read_ratings(
    reader: Reader, source: Source, options: ReadOptions, implicit: bool | None = None
) -> Events:
    return checked(reader.table(source, options), options, reader.session.rows, implicit=implicit)


def checked(
    table: Table,
    options: ReadOptions,
    run: Run,
    dialect: str = "duckdb",
    implicit: bool | None = None,
) -> Events:
    """A table without ratings is a log. So is one with equal ratings, unless `implicit` says."""
    if options.wide:
        table = _long_form(table, options.wide)
        rows, columns = ("user", "item") if options.wide == "users" else ("item", "user")
        chosen = {rows: 0, columns: 1, "rating": 2}
    else:
        chosen = choose(table, options, ("user", "item"), ("rating", "time"))

    def read(is_log: bool) -> Events:
        roles = with_event_columns(table, options, chosen) if is_log else chosen
        return require_rows(Events(table, roles, options, run, dialect, is_log))

    if "rating" not in chosen or implicit is not None:
        events = read("rating" not in chosen or bool(implicit))
    else:  # the first rows mostly tell, which spares a second pass
        events = read(len(set(table.values(chosen["rating"]))) == 1)
        if events.is_log == events.varies:
            events = read(not events.varies)
    if not events.is_log and (stated := [role for role in EVENT_ROLES if role in chosen]):
        raise UsageError("event_column_with_ratings", role=stated[0], label=table.label)
    return events


def require_rows(events: Events) -> Events:
    if not events.count:
        passed_over = events.profile.row_count or events.skipped
        code = (
            "no_usable_rows" if passed_over else "only_header" if events.table.header else "no_rows"
        )
        raise InputError(code, label=events.table.label)
    return events


def _long_form(sheet: Table, rows_are: str) -> Table:
    label, *cells = sheet.used_columns() or [0]
    if not cells or sheet.header is None:
        raise InputError("not_wide", label=sheet.label)
    names = [sheet.header[index] for index in cells]
    query = render("ingest/unpivot", source=sheet.relation, label=label, cells=cells, names=names)
    header = [f"rows ({rows_are})", "header", "cells"]
    return replace(
        sheet,
        relation=Sql(f"(\n{query}\n)"),
        header=header,
        types=["VARCHAR"] * 3,
        sample=[],
        position=Sql("cell_number"),
        place=lambda cell: sheet.place(cell // len(cells)),
        cells_per_row=len(cells),
    )
