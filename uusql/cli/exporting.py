"""The export command."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from uusql.cli import terminal, wording
from uusql.cli.formats import print_lines, show
from uusql.cli.options import AnswerOutput, By, Connection, ItemFilters, Model
from uusql.cli.spark import Cluster
from uusql.core.errors import UsageError
from uusql.tasks.exporting.export import check_similar


def export(
    out: Annotated[
        str | None,
        Argument(
            metavar="OUT", help="A .parquet, .csv, .jsonl or .xlsx file, or - for standard output."
        ),
    ] = None,
    *,
    n: Annotated[int, Option("-n", help="The length of each list.")] = 10,
    table: Annotated[str | None, Option(help="In place of OUT: a table in the database.")] = None,
    users: Annotated[Path | None, Option(help="Only the users in this file.")] = None,
    similar: Annotated[
        Literal["user", "item"] | None,
        Option(help="In place of recommendations: the nearest to every user, or every item."),
    ] = None,
    by: By = None,
    format: Annotated[
        Literal["csv", "jsonl", "parquet"] | None,
        Option(help="The format of standard output. Default: csv."),
    ] = None,
    force: Annotated[bool, Option("--force", help="Replace an existing file or table.")] = False,
    show_sql: Annotated[
        bool, Option("--show-sql", help="Print SQL that gives the rows in the DuckDB shell.")
    ] = False,
    show_plan: Annotated[
        bool, Option("--show-plan", help="Print the stages that would be run.")
    ] = False,
    filters: ItemFilters,
    model: Model,
    connection: Connection,
    cluster: Cluster,
) -> None:
    """Write every user's recommendations to a file or a table.

    If it is interrupted, the same command goes on from where it stopped.

    Example: uusql export lists.parquet --preset top-n
    """
    is_filtered = filters != ItemFilters()
    check_similar(similar, by, has_users=bool(users or show_sql), is_filtered=is_filtered)
    if format and out != "-":
        raise UsageError("format_needs_stdout")
    asked = {**model, **({} if similar == "user" else vars(filters))}
    cluster.check()
    if show_sql or show_plan:
        with connection.read() as recommender:
            if show_sql:
                shown = recommender.export_sql(n, users=users, **asked)
            else:
                shown = recommender.export_plan(n, similar=similar, by=by, **asked)
        show(shown, AnswerOutput(show_sql=show_sql, show_plan=show_plan))
        return
    terminal.on_interrupt("stopped; the same command goes on from here")
    if cluster.engine == "spark":
        if table or not out or out == "-":
            raise UsageError("spark_needs_folder")
        if cluster.weights:
            if users or similar or is_filtered:
                raise UsageError("weights_are_no_lists")
            count = cluster.train(connection, out, {"force": force, **model})
            print_lines([f"wrote {count:,} weights to {out}"])
            return
        options = {"n": n, "users": users, "similar": similar, "by": by, "force": force, **asked}
        summary = cluster.export(connection, out, options)
        print_lines([wording.exported(summary)])
        terminal.note(*summary.notes)
        return
    with _destination(out, format or "csv") as path:
        where_to: dict[str, Any] = {"path": path, "n": n, "table": table, "force": force}
        with connection.write() if table else connection.read() as recommender:
            if similar:
                summary = recommender.export_similar(similar, by=by, **where_to, **asked)
            else:
                summary = recommender.export(users=users, **where_to, **asked)
    if out != "-":
        print_lines([wording.exported(summary)])
    terminal.note(*summary.notes)


@contextmanager
def _destination(out: str | None, format: str) -> Iterator[str | Path | None]:
    """For -, a file that is copied to standard output once it is whole."""
    if out != "-":
        yield out
        return
    with tempfile.TemporaryDirectory() as folder:
        yield (path := Path(folder, f"lists.{format}"))
        terminal.end_progress()
        if sys.stdout.isatty():
            print_lines(path.read_text(encoding="utf-8", errors="replace").splitlines())
        else:
            with path.open("rb") as file:
                shutil.copyfileobj(file, sys.stdout.buffer)
