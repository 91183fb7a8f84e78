"""Changes to a log of events, which keeps every row.

Each runs inside a database's transaction. `events` is a query in the database's id types, and
`columns` are the event columns that it has.
"""

from collections.abc import Iterable

from uusql.core.facts import RATING_COLUMNS, Facts
from uusql.engines.session import Session
from uusql.graph.quoting import Sql, listed
from uusql.graph.render import render


def add(session: Session, events: str, columns: tuple[str, ...] = ()) -> int:
    """Add every row, in the order of the query, and count them."""
    names = ", ".join(RATING_COLUMNS + columns)
    return int(session.value(f"INSERT INTO ratings ({names}) SELECT {names} FROM ({events})"))


def add_values(
    session: Session, rows: Iterable[Iterable[object]], columns: tuple[str, ...]
) -> None:
    """The same for rows of Python values. Bare VALUES are planned in a fraction of the time."""
    names = ", ".join(RATING_COLUMNS + columns)
    session.rows(f"INSERT INTO ratings ({names}) VALUES {', '.join(map(listed, rows))}")


def add_new(session: Session, facts: Facts, events: Sql, columns: tuple[str, ...]) -> int:
    """Add the rows that the log lacks, and return how many it had already."""
    count = session.temporary("incoming", events)
    stored = render("store/stored_rows", facts=facts)
    key = RATING_COLUMNS + columns
    session.temporary("unmatched", _unmatched("incoming", f"({stored})", key))
    is_complete = columns and columns == facts.event_columns
    completed = _drop_bare_twins(session, stored, columns) if is_complete else 0
    return count + completed - add(session, "FROM unmatched ORDER BY position", columns)


def _drop_bare_twins(session: Session, stored: Sql, columns: tuple[str, ...]) -> int:
    """An event that was stored without these columns gives way to the same one with them."""
    lacks = " AND ".join(f"{column} IS NULL" for column in columns)
    moment = "hash(user_id, item_id, rated_at)"
    is_near = f"rated_at IS NOT NULL AND {moment} IN (SELECT {moment} FROM unmatched)"
    if not session.temporary("bare", f"{stored} WHERE {lacks} AND {is_near}"):
        return 0
    # One that the input has just as bare has been matched already.
    spare = _unmatched("bare", f"(FROM incoming WHERE {lacks})", RATING_COLUMNS)
    session.temporary("spare", spare)
    kept = _unmatched("spare", "unmatched", RATING_COLUMNS)
    twins = f"SELECT position FROM spare EXCEPT SELECT position FROM ({kept})"
    return int(session.value(f"DELETE FROM ratings WHERE rowid IN ({twins})"))


def _unmatched(rows: str, others: str, key: tuple[str, ...]) -> Sql:
    return render("store/unmatched", rows=Sql(rows), others=Sql(others), key=key)
