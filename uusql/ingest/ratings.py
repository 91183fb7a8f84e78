"""Reads a source of ratings, long or wide."""

from dataclasses import replace

from uusql.core.errors import InputError
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.ingest.columns import choose
from uusql.ingest.events import Events
from uusql.ingest.options import ReadOptions
from uusql.ingest.sources import Reader, Source
from uusql.ingest.table import Table


def read_ratings(reader: Reader, source: Source, options: ReadOptions) -> Events:
    table = reader.table(source, options)
    if options.wide:
        table = _long_form(table, options.wide)
        rows, columns = ("user", "item") if options.wide == "users" else ("item", "user")
        chosen = {rows: 0, columns: 1, "rating": 2}
    else:
        chosen = choose(table, options, ("user", "item"), ("rating", "time"))
    return require_rows(Events(table, chosen, options, reader.session.rows))


def require_rows(events: Events) -> Events:
    if not events.count:
        passed_over = events.profile.row_count or events.skipped
        cause = "every row is empty or skipped" if passed_over else "there are no rows"
        if events.table.header and not passed_over:
            cause = "there is only a header"
        raise InputError(f"{events.table.label} holds no ratings: {cause}")
    return events


def _long_form(sheet: Table, rows_are: str) -> Table:
    label, *cells = sheet.used_columns() or [0]
    if not cells or sheet.header is None:
        raise InputError(f"{sheet.label} is no wide sheet: it needs a header and two columns")
    names = [sheet.header[index] for index in cells]
    query = render("ingest/unpivot", source=sheet.relation, label=label, cells=cells, names=names)
    header = [f"rows ({rows_are})", "header", "cells"]
    return replace(
        sheet,
        relation=Sql(f"(\n{query}\n)"),
        header=header,
        types=["VARCHAR"] * 3,
        sample=[],
        position=Sql("sheet_row"),
    )
