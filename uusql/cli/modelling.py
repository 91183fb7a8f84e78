"""The commands that choose, train and rewrite the model."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from uusql.cli import terminal
from uusql.cli.formats import print_lines, show
from uusql.cli.options import Connection, Output
from uusql.core.errors import UsageError
from uusql.core.result import Result
from uusql.models.settings import Settings


def config(
    action: Annotated[
        Literal["show", "set", "reset"], Argument(metavar="show|set|reset", help="What to do.")
    ] = "show",
    words: Annotated[
        list[str] | None,
        Argument(metavar="NAME VALUE", help="For reset, only names; without any, all."),
    ] = None,
    *,
    output: Output,
    connection: Connection,
) -> None:
    """Show, set or reset the stored settings, which commands and views both follow.

    Example: uusql config set preset top-n
    """
    words = words or []
    if (action == "set" and (not words or len(words) % 2)) or (action == "show" and words):
        raise UsageError("config_usage")
    opened = (
        connection.read(sample_unasked=output.is_text) if action == "show" else connection.write()
    )
    with opened as recommender:
        if action == "set":
            recommender.configure(**dict(zip(words[::2], words[1::2], strict=True)))
        elif action == "reset":
            recommender.reset(*words)
        values = recommender.settings()
        implicit = recommender.info()["feedback"] == "implicit"
    defaults = dict(values.defaults.but(implicit=implicit)) | {"model": Settings().model}
    rows = [(name.replace("_", "-"), values[name], defaults[name]) for name in values]

    def as_text(result: Result) -> list[str]:
        shown = [row for row in result if action == "show" or row.value != row.default]
        return [
            f"{row.setting} = {row.value}"
            + (f" (default {row.default})" * (row.value != row.default))
            for row in shown
        ] or ["all settings are at their defaults"]

    show(Result(["setting", "value", "default"], rows), output, as_text)


def train(
    *,
    weights: Annotated[
        Path | None,
        Option(metavar="FOLDER", help="Store those that Spark has fitted instead."),
    ] = None,
    connection: Connection,
) -> None:
    """Fit the learned model's weights to the events as they are now, and store them."""
    with connection.write() as recommender:
        recommender.train(weights)
        table = recommender.settings().family.fitted
        (count,) = recommender.sql(f"SELECT count(*) FROM {table}")[0]
    print_lines([f"stored {count:,} weights"])


def steps(
    action: Annotated[
        Literal["list", "show", "set", "reset"],
        Argument(metavar="list|show|set|reset", help="What to do."),
    ] = "list",
    words: Annotated[
        list[str] | None,
        Argument(metavar="NAME FILE", help="For show, a name. For reset, names; without any, all."),
    ] = None,
    *,
    output: Output,
    connection: Connection,
) -> None:
    """List the model's steps, print one as SQL, or put your own formula in its place.

    Example: uusql steps show user_comparisons
    """
    words = words or []
    if len(words) != {"list": 0, "show": 1, "set": 2}.get(action, len(words)):
        raise UsageError("steps_usage")
    changes = action in ("set", "reset")
    opened = connection.write() if changes else connection.read(sample_unasked=output.is_text)
    with opened as recommender:
        if action == "list":
            show(recommender.steps(), output, _listed)
        elif action == "show":
            print(*map(terminal.harmless, recommender.show_step(words[0]).splitlines()), sep="\n")
        elif action == "set":
            recommender.set_step(words[0], Path(words[1]))
            print_lines([f"{words[0]} is now your formula"])
        else:
            restored = recommender.reset_steps(*words)
            print_lines([f"restored {', '.join(restored)}" if restored else "no step was replaced"])


def _listed(result: Result) -> Iterator[str]:
    for row in result:
        yield f"{row.step} ({row.columns}){': replaced by your formula' * row.replaced}"
