"""Changes to a table of ratings, which keeps one row a pair and moves the rest to its history.

Each runs inside a database's transaction. `events` is a query in the database's id types.
"""

from typing import NamedTuple

from uusql.core.facts import RATING_COLUMNS, Facts
from uusql.engines.session import Session
from uusql.graph.quoting import Sql
from uusql.graph.render import render

_COLUMNS = ", ".join(RATING_COLUMNS)
_IS_REPEATED = "hash(user_id, item_id) IN (FROM repeated)"


class SeenScale(NamedTuple):
    low: float
    high: float
    ratings: int


def seen_scale(session: Session) -> SeenScale | None:
    seen = SeenScale(*session.rows("SELECT min(rating), max(rating), count(*) FROM ratings")[0])
    return None if seen.low is None else seen


def checksum(session: Session, rows: str = "uusql.main.ratings") -> str:
    return str(session.value(render("store/checksum", rows=Sql(rows))))


def fill(session: Session, facts: Facts, events: Sql, numbered: Sql) -> int:
    """Fill the empty table, and return how many rows were superseded.

    Numbering an input's rows takes a slower scan, so it is done only where their order matters.
    """
    session.rows(f"INSERT INTO ratings ({_COLUMNS}) SELECT {_COLUMNS} FROM ({events})")
    if not _find_repeats(session):
        return 0
    if not session.value(render("store/order_matters", rows=Sql(f"({_repeats(facts)})"))):
        return _drop_superseded(session, facts)
    session.rows(f"DELETE FROM ratings WHERE {_IS_REPEATED}")
    return merge(session, Sql(f"SELECT * FROM ({numbered}) WHERE {_IS_REPEATED}"), "0:0")[0]


def merge(session: Session, events: Sql, old_checksum: str) -> tuple[int, str]:
    """Add to a tidy table. Returns how many rows were superseded, and the new checksum."""
    count = session.temporary("given", events)
    # Ranking is the costly part, and a pair that brings nothing new needs none.
    unchanged = count - session.temporary("incoming", render("store/changed_pairs"))
    session.rows("DROP TABLE given")
    superseded = unchanged + _rank(session, render("store/contenders"))
    session.rows(render("store/merge"))
    added = checksum(session, f"({render('store/new_pairs')})")
    parts = zip(old_checksum.split(":"), added.split(":"), strict=True)
    return superseded, ":".join(str(int(old) + int(new)) for old, new in parts)


def tidy(session: Session, facts: Facts, old_checksum: str) -> str:
    """Catch up with plain SQL since the last command, and return the new checksum."""
    if checksum(session) == old_checksum:
        return old_checksum
    session.rows(render("store/forget_deleted"))
    if _find_repeats(session):
        _drop_superseded(session, facts)
    return checksum(session)


def _repeats(facts: Facts) -> str:
    return f"{render('store/stored_rows', facts=facts)} WHERE {_IS_REPEATED}"


def _drop_superseded(session: Session, facts: Facts) -> int:
    superseded = _rank(session, _repeats(facts))
    session.rows(
        "DELETE FROM ratings WHERE rowid IN (SELECT position FROM ranked WHERE recency > 1)"
    )
    return superseded


def _find_repeats(session: Session) -> bool:
    is_unsorted = session.value(render("store/out_of_order"))
    return bool(is_unsorted and session.temporary("repeated", render("store/repeated_pairs")))


def _rank(session: Session, rows: str) -> int:
    """Put rows in the table `ranked`, remember those that are superseded, and count them."""
    session.temporary("ranked", render("store/ranked_events", events=Sql(f"({rows})")))
    superseded = int(session.value("SELECT count(*) FROM ranked WHERE recency > 1"))
    if superseded:
        session.rows(render("store/remember"))
    return superseded
