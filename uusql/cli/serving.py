"""The commands for a database that is in use all day."""

import math
import os
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from uusql.cli import terminal
from uusql.cli.formats import print_lines
from uusql.cli.options import Connection
from uusql.core import durations
from uusql.core.errors import UsageError, UusqlError
from uusql.store.database import default_path


def serve(
    *,
    host: Annotated[
        str, Option(help="Any but a loopback address needs a bearer token in UUSQL_TOKEN.")
    ] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    filter: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=SQL",
            help="A condition on the items that requests can choose by name. May be repeated.",
        ),
    ] = None,
    train_every: Annotated[
        str | None, Option(metavar="TIME", help="Refit the weights this often, such as 30m or 1h.")
    ] = None,
    read_only: Annotated[
        bool, Option("--read-only", help="Serve a copy, and renew it whenever the file changes.")
    ] = False,
    max_queue: Annotated[
        int, Option(min=1, help="Refuse reads, or writes, while this many are waiting.")
    ] = 256,
    connection: Connection,
) -> None:
    """Answer over HTTP, and take events as they happen.

    Start it with uusql serve, and open http://127.0.0.1:8000/docs
    """
    if connection.sample:
        raise BadParameter("the sample cannot be served; make a copy with: uusql download sample")
    if read_only and train_every:
        raise UsageError("not_together", name="read_only", other="train_every")
    filters, period = _named(filter or []), _seconds(train_every) if train_every else math.inf
    try:
        from uusql.server import metrics, owner, replica, run
    except ModuleNotFoundError as error:
        raise UusqlError("no_server", module=error.name) from error
    path = (connection.db or default_path()).expanduser()
    common = (path, connection.limits, filters, metrics.Metrics(), terminal.note)
    keeper = replica.Replica(*common) if read_only else owner.Owner(*common, train_every=period)
    token = os.environ.get("UUSQL_TOKEN", "").strip()
    run.serve(keeper, host, port, token, max_queue, terminal.on_stop)


def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="The copy.")],
    *,
    force: Annotated[bool, Option("--force", help="Replace the copy if it exists.")] = False,
    connection: Connection,
) -> None:
    """Copy the database as it is at this moment, even while it is being served.

    Example: uusql backup monday.duckdb
    """
    with connection.server() or connection.read() as recommender:
        recommender.backup(file, force=force)
    print_lines([f"copied the database to {file}"])


def _named(assignments: list[str]) -> dict[str, str]:
    filters: dict[str, str] = {}
    for assignment in assignments:
        parts = re.fullmatch(r"([\w-]+)=\s*(\S.*)", assignment, re.DOTALL)
        if not parts or parts[1] in filters:
            raise UsageError("filter_not_named", value=assignment)
        filters[parts[1]] = parts[2]
    return filters


def _seconds(period: str) -> float:
    if length := durations.seconds(period, ("s", "m", "h", "d")):
        return length
    raise UsageError("not_a_period", value=period)
