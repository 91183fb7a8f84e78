"""Spells a command's groups of options out for Typer, and gathers their values again."""

import inspect
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer

from uusql.cli.options import Model
from uusql.core.errors import UsageError
from uusql.core.wording import COMMAND_LINE
from uusql.models import FAMILIES
from uusql.models.settings import all_settings


def expanded(command: Callable[..., None]) -> Callable[..., None]:
    parameters: list[inspect.Parameter] = []
    groups: dict[str, tuple[Any, list[str]]] = {}
    for parameter in inspect.signature(command).parameters.values():
        kind = parameter.annotation
        if kind is Model or is_dataclass(kind):
            members = _model_options() if kind is Model else _group_options(kind)
            groups[parameter.name] = (_model if kind is Model else kind, [m.name for m in members])
            parameters += members
        else:
            parameters.append(parameter.replace(kind=parameter.KEYWORD_ONLY))

    @wraps(command)
    def gathered(**values: Any) -> None:
        made = {
            name: make(**{member: values.pop(member) for member in members})
            for name, (make, members) in groups.items()
        }
        command(**values, **made)

    gathered.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gathered.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gathered


def _parameter(
    name: str, kind: Any, default: Any, *names: str, **details: Any
) -> inspect.Parameter:
    annotation = Annotated[kind, typer.Option(*names, **details)]
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=annotation
    )


def _group_options(group: Any) -> list[inspect.Parameter]:
    return [
        _parameter(
            each.name,
            each.type,
            each.default,
            *each.metadata["names"],
            **each.metadata["details"],
            rich_help_panel=group.PANEL,
        )
        for each in fields(group)
    ]


def _model(step: list[str] | None, **settings: Any) -> dict[str, Any]:
    formulas = {}
    for assignment in step or []:
        name, _, file = assignment.partition("=")
        if not file:
            raise UsageError("step_not_assigned", value=assignment)
        formulas[name] = Path(file)
    return settings | ({"step": formulas} if formulas else {})


def _model_options() -> list[inspect.Parameter]:
    """Values stay text here: the settings check them, and `tune` takes lists of them."""
    presets = "accurate: the lowest rating error. top-n: lists from the nearest users."
    step = "Your own formula for a step, for this command only. May be repeated."
    options = [
        _parameter(
            "preset", str | None, None, metavar="NAME", help=presets, rich_help_panel="Model"
        ),
        _parameter(
            "step", list[str] | None, None, metavar="NAME=FILE", help=step, rich_help_panel="Model"
        ),
    ]
    for name, each in all_settings().items():
        details = {"help": each.help, "rich_help_panel": each.panel}
        if isinstance(each.default, bool):
            options.append(_parameter(name, bool | None, None, **details))
            continue
        if name == "model":
            kinds = "; ".join(f"{family.name}, {family.help}" for family in FAMILIES.values())
            details["help"] += f" Default: {each.default}. The choices are {kinds}."
        elif each.choices:
            details["help"] += f" One of {each.default} (default), {', '.join(each.choices[1:])}."
        elif not each.parse:
            own = (
                f", for {f.name} {f.defaults[name]:g}"
                for f in FAMILIES.values()
                if name in f.defaults
            )
            details["help"] += f" Default: {each.default:g}{''.join(own)}."
        flags = ["-k"] * (name == "neighbors") + [COMMAND_LINE.option(name)]
        metavar = each.form or ("NAME" if each.choices else "N")
        options.append(_parameter(name, str | None, None, *flags, metavar=metavar, **details))
    return options
