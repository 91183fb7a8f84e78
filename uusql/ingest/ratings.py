"""Reads a source of ratings or events, long or wide."""

from math import inf

from uusql.core.errors import InputError, UsageError
from uusql.ingest.advice import without_options
from uusql.ingest.columns import choose, with_event_columns
from uusql.ingest.events import Events, Run
from uusql.ingest.options import EVENT_ROLES, ReadOptions
from uusql.ingest.scales import check_values
from uusql.ingest.shapes import refuse_groups, refuse_lists, refuse_short_lists
from uusql.ingest.sources import Reader, Source
from uusql.ingest.table import Table
from uusql.ingest.wide import long_form
from uusql.store.ratings import SeenScale, seen_scale

EMPTY = ("empty_input", "no_rows_given", "no_rows", "only_header")
"""The codes of the errors about an input that has no rows at all."""


@without_options()
def read_ratings(
    reader: Reader, source: Source, options: ReadOptions, implicit: bool | None = None
) -> Events:
    """Ratings or events to set beside those of the reader's database."""
    table, run = reader.table(source, options), reader.session.rows
    has_ratings = reader.database.meta.facts.has_ratings
    known = seen_scale(reader.session) if has_ratings else SeenScale(-inf, inf, 0)
    return checked(table, options, run, implicit=implicit, known=known)


def checked(
    table: Table,
    options: ReadOptions,
    run: Run,
    dialect: str = "duckdb",
    implicit: bool | None = None,
    known: SeenScale | None = None,
) -> Events:
    """A table without ratings is a log. So is one with equal ratings, unless `implicit` says.

    Values in the `known` range are ratings, however they look.
    """
    if options.layout != table.layout:
        raise UsageError("layout_needs_text", label=table.label)
    if options.wide:
        table = long_form(table, options, run, holds_counts=bool(implicit))
        rows, columns = ("user", "item") if options.wide == "users" else ("item", "user")
        chosen = {rows: 0, columns: 1, "rating": 2}
    else:
        if not options.columns():
            refuse_lists(table)
        if not (options.columns() or options.scale or known):
            refuse_short_lists(table)
        refuse_groups(table)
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
    low, high = events.profile.lowest or 0, events.profile.highest or 0
    if not (events.is_log or options.scale or (known and known.low <= low <= high <= known.high)):
        check_values(events, is_stated=options.rating is not None or implicit is False)
    return events


def require_rows(events: Events) -> Events:
    if not events.count:
        passed_over = events.profile.row_count or events.skipped
        code = (
            "no_usable_rows" if passed_over else "only_header" if events.table.header else "no_rows"
        )
        raise InputError(code, label=events.table.label)
    return events
