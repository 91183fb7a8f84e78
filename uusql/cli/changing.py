"""The commands that change the database."""

import sys
from typing import Annotated, Any

from typer import Argument, Option

from uusql.cli import load_summary, terminal
from uusql.cli.formats import print_lines
from uusql.cli.options import Connection, Reading
from uusql.core import paths
from uusql.core.errors import UsageError, UusqlError
from uusql.core.wording import Note
from uusql.recommender import Recommender
from uusql.server.handover import Handover
from uusql.tasks import download as movielens

Append = Annotated[bool, Option("--append", help="Add to the stored ratings or items.")]
Replace = Annotated[bool, Option("--replace", help="Replace the stored ratings.")]
User = Annotated[str, Argument(metavar="USER", help="The user's id.")]
Item = Annotated[str, Argument(metavar="ITEM", help="The item's id or exact title.")]


def _event_column(what: str) -> Any:
    return Option(metavar="COLUMN", help=f"{what}, or none.", rich_help_panel=Reading.PANEL)


def _load(recommender: Recommender | Handover, ratings: Any, **options: Any) -> None:
    summary = recommender.load(ratings, **options)
    print_lines(load_summary.lines(summary))
    sys.stdout.flush()
    terminal.note(*summary.notes)


def load(
    files: Annotated[
        list[str] | None,
        Argument(
            metavar="PATH",
            help="CSV, a workbook, Parquet, JSON Lines, a DuckDB file, a data set's folder or zip, "
            "a folder of partitioned Parquet, a pattern, or - for standard input.",
        ),
    ] = None,
    *,
    items: Annotated[
        str | None, Option(metavar="FILE", help="Item ids with titles and any other columns.")
    ] = None,
    query: Annotated[
        str | None, Option(metavar="SQL", help="Load the rows of a SELECT. Trusted input only.")
    ] = None,
    append: Append = False,
    replace: Replace = False,
    implicit: Annotated[
        bool | None,
        Option(
            help="Load events, not ratings. Default: if there are no ratings, or all are equal."
        ),
    ] = None,
    train: Annotated[
        bool,
        Option(
            help="Fit the learned model too, if it is the stored one, or put that off.",
            show_default=False,
        ),
    ] = True,
    quantity: Annotated[str | None, _event_column("The quantity or play count")] = None,
    order: Annotated[str | None, _event_column("The order or basket")] = None,
    event: Annotated[str | None, _event_column("The kind of event")] = None,
    reading: Reading,
    connection: Connection,
) -> None:
    """Load ratings, purchases or clicks. An ordinary file needs no options.

    Example: uusql load ratings.csv --items movies.csv
    """
    with connection.server() or connection.write() as recommender:
        modes = {"append": append, "replace": replace, "implicit": implicit, "train": train}
        columns = {"quantity": quantity, "order": order, "event": event} | reading.given()
        _load(recommender, files or None, items=items, query=query, **modes, **columns)


def download(
    name: Annotated[
        str,
        Argument(
            metavar="NAME",
            help=f"{', '.join(movielens.DATA_SETS)}, or sample for a copy of the bundled one.",
        ),
    ],
    *,
    append: Append = False,
    replace: Replace = False,
    base_url: Annotated[
        str | None, Option(envvar="UUSQL_BASE_URL", help="A mirror of GroupLens's folder of zips.")
    ] = None,
    connection: Connection,
) -> None:
    """Download a MovieLens data set, check it and load it.

    Example: uusql download ml-100k
    """
    if name == "sample" and append:
        raise UsageError("sample_appended")
    with connection.write() as recommender:
        try:
            recommender.check_load(append=append, replace=replace)
        except UusqlError as error:
            if error.code != "already_loaded":
                raise
            # Its advice to append would merge two data sets' users who share an id.
            raise UusqlError("download_into_loaded", **error.fields) from None
    bar = sys.stderr.isatty()
    path = (
        paths.SAMPLE if name == "sample" else movielens.download(name, base_url, progress_bar=bar)
    )
    terminal.note(Note("movielens_terms"))
    with connection.write() as recommender:
        _load(recommender, path, append=append, replace=replace)


def rate(
    user: User,
    item: Item,
    rating: Annotated[
        str | None, Argument(metavar="RATING", help="Left out for implicit feedback.")
    ] = None,
    *,
    connection: Connection,
) -> None:
    """Set one rating.

    Example: uusql rate 320 260 4.5
    """
    try:
        number = None if rating is None else float(rating.replace(",", "."))
    except ValueError:
        raise UsageError("rating_not_number", rating=rating) from None
    with connection.write() as recommender:
        notes = recommender.rate(user, item, number)
    said = "touched" if number is None else "rates"
    print_lines(
        [f"user {user.strip()} {said} {item.strip()}" + ("" if number is None else f": {number:g}")]
    )
    terminal.note(*notes)


def unrate(user: User, item: Item, *, connection: Connection) -> None:
    """Take one rating back. Appending an older file will not restore it.

    Example: uusql unrate 320 260
    """
    with connection.write() as recommender:
        recommender.unrate(user, item)
    print_lines([f"user {user.strip()} no longer rates {item.strip()}"])
