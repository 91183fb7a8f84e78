"""Reads one user's list from an exported table."""

import threading

from uusql.core.errors import UusqlError
from uusql.core.ids import is_integer
from uusql.core.result import Result
from uusql.graph.quoting import identifier, literal
from uusql.store.database import Database


class Lookup:
    """Keeps a session for each thread, since opening one would take as long as the look-up."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._local = threading.local()

    def rows(self, table: str, user: str, n: int | None) -> Result:
        if not hasattr(self._local, "session"):
            self._local.session = self._database.session()
        # Against an integer column, text such as '007' would be read as 7.
        column = "user_id" if is_integer(user) else "CAST(user_id AS STRING)"
        query = f"SELECT * FROM uusql.main.{identifier(table)} WHERE {column} = {literal(user)}"
        try:
            result: Result = self._local.session.result(query)
        except UusqlError as error:
            raise UusqlError(
                f"cannot look up users in {table!r}; make it with: uusql export --table NAME"
            ) from error
        rank = result.columns.index("rank")
        result.rows = sorted(result.rows, key=lambda row: row[rank])[:n]
        return result
