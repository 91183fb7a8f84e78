"""The list of commands."""

from collections.abc import Callable
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from uusql.cli import asking, changing, exporting, inspecting, measuring, modelling, serving
from uusql.cli.expansion import expanded
from uusql.version import __version__

COMMANDS: dict[str, dict[str, Callable[..., None]]] = {
    "Get ratings in": {
        "load": changing.load,
        "download": changing.download,
        "rate": changing.rate,
        "unrate": changing.unrate,
    },
    "Ask": {
        "search": asking.search,
        "predict": asking.predict,
        "recommend": asking.recommend,
        "explain": asking.explain,
        "similar": asking.similar,
        "export": exporting.export,
    },
    "Choose a model": {
        "evaluate": measuring.evaluate,
        "tune": measuring.tune,
        "config": modelling.config,
        "train": modelling.train,
        "steps": modelling.steps,
    },
    "Serve": {
        "serve": serving.serve,
        "backup": serving.backup,
    },
    "Look inside": {
        "info": inspecting.info,
        "sql": inspecting.sql,
        "shell": inspecting.shell,
        "repair": inspecting.repair,
    },
}


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _without_types(super().get_params(ctx))


def _without_types(parameters: list[Any]) -> list[Any]:
    """Help would show a Python type after a flag, which takes no value, and after an argument."""
    for each in parameters:
        if getattr(each, "is_flag", False):
            each.metavar = ""
        elif each.param_type_name == "argument":
            each.display_type_rich = lambda **_: None
    return parameters


def make_app(wanted: str = "") -> typer.Typer:
    """With a command's name, only that one is built: all of them would slow every start."""
    app = typer.Typer(
        cls=_Group, add_completion=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_uusql)
    every = [(panel, *each) for panel, group in COMMANDS.items() for each in group.items()]
    for panel, name, command in [each for each in every if each[1] == wanted] or every:
        app.command(name, cls=_Command, rich_help_panel=panel)(expanded(command))
    return app


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"uusql {__version__}")
        raise typer.Exit


def _uusql(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """A recommender that you can read and query as SQL.

    Try it on the bundled sample: uusql recommend 320 --preset top-n

    Then load your own: uusql load ratings.csv --items titles.csv
    """
