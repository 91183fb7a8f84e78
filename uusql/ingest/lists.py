"""Reads the lists that go with a question: pairs, users, items and a newcomer's ratings."""

from uusql.core.errors import InputError
from uusql.core.facts import Facts
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.ingest.columns import choose
from uusql.ingest.events import Events
from uusql.ingest.options import ReadOptions
from uusql.ingest.ratings import require_rows
from uusql.ingest.sources import Reader, Source


def read_pairs(reader: Reader, source: Source, options: ReadOptions) -> Events:
    table = reader.table(source, options)
    return Events(table, choose(table, options, ("user", "item")), options, reader.session.rows)


def pairs_query(events: Events, facts: Facts, rows: Sql | None = None) -> Sql:
    """Events, or some of their `rows`, as pairs to score, matched to the ids of a database."""
    rows = rows or events.query()
    kinds = {"file_text_users": events.text_users, "file_text_items": events.text_items}
    return render("asked/read_pairs", events=rows, **vars(facts), **kinds)


def read_ids(reader: Reader, source: Source, role: str) -> list[str]:
    """The ids (or titles) in a table's `role` column, each once, in their order."""
    options = ReadOptions()
    table = reader.table(source, options, one_column=True)
    if table.header is None and len(table.sample) == 1:  # all on one line
        return list(dict.fromkeys(filter(None, table.sample[0])))
    events = Events(table, choose(table, options, (role,)), options, reader.session.rows)
    rows = reader.session.rows(f"SELECT {role}_id FROM ({events.query()}) ORDER BY position")
    return list(dict.fromkeys(str(value) for (value,) in rows))


def read_own_ratings(
    reader: Reader, source: Source, options: ReadOptions, *, need_ratings: bool
) -> dict[str, float]:
    """One person's ratings, by item id or title."""
    table = reader.table(source, options, one_column=not need_ratings)
    chosen = choose(table, options, ("item",), ("user", "rating", "time"))
    if need_ratings and "rating" not in chosen:
        raise InputError("own_ratings_unrated", label=table.label)
    events = require_rows(Events(table, chosen, options, reader.session.rows))
    latest = render("store/latest_events", events=Sql(f"({events.query()})"))
    rows = reader.session.rows(f"SELECT user_id, item_id, rating FROM ({latest}) ORDER BY position")
    if len({user for user, _, _ in rows}) > 1:
        raise InputError("several_raters", label=table.label)
    return {str(item): rating for _, item, rating in rows if rating is not None}
