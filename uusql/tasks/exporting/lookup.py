"""Reads one user's list from an exported table."""

import json
import threading

from uusql.core.errors import UusqlError
from uusql.core.ids import as_shown, is_integer
from uusql.core.result import Result
from uusql.core.wording import Note
from uusql.engines.session import Session
from uusql.graph.quoting import identifier, literal
from uusql.graph.render import render
from uusql.store.database import Database


class Lookup:
    """Keeps a session for each thread, since opening one would take as long as the look-up."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._local = threading.local()

    def rows(self, table: str, user: str, n: int | None) -> Result:
        if not hasattr(self._local, "session"):
            self._local.session = self._database.session()
        session: Session = self._local.session
        # Against an integer column, text such as '007' would be read as 7.
        column = "user_id" if is_integer(user) else "CAST(user_id AS STRING)"
        query = f"SELECT * FROM uusql.main.{identifier(table)} WHERE {column} = {literal(user)}"
        try:
            result = session.result(query)
        except UusqlError as error:
            if error.code != "duckdb":
                raise
            raise UusqlError("cannot_look_up", table=table) from error
        if not result.rows:
            _fall_back(session, table, user, result)
        rank = result.columns.index("rank")
        result.rows = sorted(result.rows, key=lambda row: row[rank])[:n]
        return result


def _fall_back(session: Session, table: str, user: str, result: Result) -> None:
    """An export with a fallback keeps the list for everyone else in its table's comment."""
    is_text = str(session.cursor.description[0][1]) == "VARCHAR"
    rows = json.loads(session.value(render("queries/stored_fallback", table=table)) or "[]")
    result.rows = [(*as_shown([user], is_text), *row) for row in rows]
    result.notes.append(
        Note("looked_up_fallback" if rows else "not_in_table", user=user, table=table)
    )
