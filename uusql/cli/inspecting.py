"""The commands that look inside the database."""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from uusql.cli import terminal
from uusql.cli.formats import show, table
from uusql.cli.options import Connection, Output
from uusql.core.errors import UusqlError
from uusql.core.result import Result
from uusql.core.wording import counted
from uusql.engines.instance import size_in_bytes
from uusql.models.settings import Settings
from uusql.recommender import Recommender
from uusql.store.database import default_path

Write = Annotated[bool, Option("--write", help="Allow changes.")]


def info(*, output: Output, connection: Connection) -> None:
    """Show counts, scale, density, settings and the format version."""
    with connection.read(sample_unasked=output.is_text) as recommender:
        facts = recommender.info()
    settings = facts.pop("settings")

    def as_text(_: Result) -> Iterator[str]:
        is_log = facts["feedback"] == "implicit"
        counts = {"events": "events", "pairs": "ratings"} if is_log else {"ratings": "ratings"}
        for word, name in (counts | {"users": "users", "items": "items"}).items():
            yield f"{word}: {facts[name]:,}"
        if is_log:
            yield "feedback: implicit"
        elif facts["ratings"]:
            yield f"scale: {facts['lowest']:g} to {facts['highest']:g}"
        yield f"density: {facts['density']:.2%}"
        changed = [
            f"{name.replace('_', '-')} = {v}" for name, v in Settings(**settings).changed.items()
        ]
        yield f"settings: {', '.join(changed) or 'the defaults'}"
        if facts["fitted_at"]:
            since = counted(facts["events_since"], "event")
            yield f"weights: fitted at {facts['fitted_at']} UTC, with {since} since"
        yield f"format: {facts['format']}"

    row = facts | settings
    show(Result(list(row), [tuple(row.values())]), output, as_text)


def sql(
    query: Annotated[
        str, Argument(metavar="QUERY", help="SQL, or - to read it from standard input.")
    ],
    *,
    write: Write = False,
    output: Output,
    connection: Connection,
) -> None:
    """Run one query on the tables, views and macros.

    Example: uusql sql "FROM recommend(320, n := 3)"
    """
    opened = connection.write() if write else connection.read(sample_unasked=output.is_text)
    with opened as recommender:
        result = recommender.sql(sys.stdin.read() if query == "-" else query)
    show(result, output, partial(table, decimals=None))


def repair(*, connection: Connection) -> None:
    """Mend tables that plain SQL has altered, and renew the views and macros."""
    with connection.write() as recommender:
        recommender.repair()
    print("the tables and views are in order")


def shell(*, write: Write = False, connection: Connection) -> None:
    """Open DuckDB's own shell on the database."""
    command = [*_shell_program(), *([] if write else ["-readonly"])]
    with tempfile.TemporaryDirectory() as folder:
        if not write and connection.wants_sample(unasked=True):
            path = Path(folder, "sample.duckdb")
            Recommender.sample(path, **connection.limits).close()
        else:
            path = connection.db or default_path()
            with connection.write() if write else connection.read() as recommender:
                if write:
                    recommender.repair()
                else:
                    recommender.settings()  # refuses a file that is not a uusql database
        if connection.threads:
            command += ["-cmd", f"SET threads = {connection.threads}"]
        if connection.memory_limit:
            command += ["-cmd", f"SET memory_limit = '{size_in_bytes(connection.memory_limit)}B'"]
        if sys.stdin.isatty():
            terminal.note("try: FROM recommend(USER_ID);  SHOW TABLES;  .quit")
        terminal.handed_over.set()
        raise Exit(subprocess.run([*command, str(path.absolute())], check=False).returncode)


def _shell_program() -> list[str]:
    if importlib.util.find_spec("duckdb_cli"):
        # Without -P, Python would import from the current folder first.
        return [sys.executable, "-P", "-m", "duckdb_cli"]
    if program := shutil.which("duckdb"):
        return [program]
    raise UusqlError("no_shell")
