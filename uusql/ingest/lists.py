"""Reads the files that go with a question: pairs, users, items and ratings.

The commands that take them have none of load's options, so their errors name none.
"""

from dataclasses import replace
from typing import NamedTuple

from uusql.core.errors import InputError
from uusql.core.facts import Facts
from uusql.core.ids import as_texts
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.ingest import names
from uusql.ingest.advice import without_options
from uusql.ingest.columns import choose
from uusql.ingest.events import Events
from uusql.ingest.options import ReadOptions
from uusql.ingest.ratings import require_rows
from uusql.ingest.sources import Reader, Source
from uusql.ingest.table import Table


class OwnRatings(NamedTuple):
    ratings: dict[str, float]
    """By item id or title."""
    titles: dict[str, str]
    """What the file calls each id, if it has both."""


@without_options()
def read_pairs(reader: Reader, source: Source, options: ReadOptions) -> Events:
    table = reader.table(source, options)
    return Events(table, choose(table, options, ("user", "item")), options, reader.session.rows)


def pairs_query(events: Events, facts: Facts, rows: Sql | None = None) -> Sql:
    """Events, or some of their `rows`, as pairs to score, matched to the ids of a database."""
    rows = rows or events.query()
    kinds = {"file_text_users": events.text_users, "file_text_items": events.text_items}
    return render("asked/read_pairs", events=rows, **vars(facts), **kinds)


@without_options()
def read_ids(reader: Reader, source: Source, role: str) -> list[str]:
    """The ids (or titles) in a table's `role` column, each once, in their order."""
    options = ReadOptions()
    table = reader.table(source, options, one_column=True)
    if table.header is None and len(table.sample) == 1:  # all on one line
        return list(dict.fromkeys(as_texts(filter(None, table.sample[0]))))
    events = Events(table, choose(table, options, (role,)), options, reader.session.rows)
    rows = reader.session.rows(f"SELECT {role}_id FROM ({events.query()}) ORDER BY position")
    return list(dict.fromkeys(str(value) for (value,) in rows))


@without_options()
def read_own_ratings(reader: Reader, source: Source, *, need_ratings: bool) -> OwnRatings:
    """One person's ratings, as they typed them or as a site exported them."""
    table = reader.table(source, ReadOptions(), one_column=not need_ratings)
    plain = [names.plain(name) for name in table.header or []]
    title = next((plain.index(name) for name in names.TITLES if name in plain), None)
    has_item = "item" in names.roles(table.header or [])
    options = ReadOptions(item=None if has_item or title is None else table.name(title))
    # In a list of books, the author is not the one who rates.
    roles = ("rating", "time") if "author" in plain else ("user", "rating", "time")
    chosen = choose(table, options, ("item",), roles)
    if need_ratings and "rating" not in chosen:
        raise InputError("own_ratings_unrated", label=table.label)
    if title is not None and title not in chosen.values():
        chosen["title"] = title
    elif "year" in plain and plain[chosen["item"]] in (*names.TITLES, "film", "movie"):
        table = _with_years(table, chosen["item"], plain.index("year"))

    events = require_rows(Events(table, chosen, options, reader.session.rows))
    latest = render("store/latest_events", events=Sql(f"({events.query()})"))
    rows = reader.session.rows(f"SELECT user_id, item_id, rating FROM ({latest}) ORDER BY position")
    if len({user for user, _, _ in rows}) > 1:
        raise InputError("several_raters", label=table.label)
    titled = f"SELECT item_id, title FROM ({events.query(titled=True)}) WHERE title IS NOT NULL"
    titles = reader.session.rows(titled) if "title" in chosen else []
    return OwnRatings(
        {str(item): rating for _, item, rating in rows if rating is not None},
        {str(item): text for item, text in titles},
    )


def _with_years(table: Table, title: int, year: int) -> Table:
    """Two films may share a title, so the year becomes part of it."""
    if all(map(names.is_number, table.values(title))):
        return table
    query = render("ingest/with_years", source=table.relation, title=title, year=year)
    return replace(table, relation=Sql(f"({query})"))
