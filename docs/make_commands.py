"""Writes commands.md from the commands' own help. A test fails when the two differ."""

import inspect
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from uusql.cli.app import make_app

PAGE = Path(__file__).with_name("commands.md")
SHARED = (
    "Model",
    "Model, finer points",
    "Events",
    "The learned model",
    "Filters",
    "Splitting and measuring",
    "Database",
)
INTRODUCTION = """# Commands

This page is made from `--help` by `docs/make_commands.py`.

Results go to standard output, and notes, progress and errors to standard error. The exit code is 2
for a mistake in the command, and 1 for any other error.

Where no database is named and `./uusql.duckdb` does not exist, commands that only print text, and
`shell`, use the bundled sample. Exports, plots and `--format` output use it only with `--sample`.
"""


def table(parameters: list[Any]) -> Iterator[str]:
    if parameters:
        yield "| Name | Meaning |\n|---|---|"
    for each in parameters:
        is_option = each.param_type_name == "option"
        name = ", ".join([*each.opts, *each.secondary_opts]) if is_option else each.metavar
        meaning = each.help
        meaning += f" Default: {each.default}." if each.default and each.show_default else ""
        meaning += f" Also `{each.envvar}`." if each.envvar else ""
        name = name.replace("|", r"\|")
        yield f"| `{name}` | {meaning} |"
    yield ""


def page() -> str:
    lines, groups = [INTRODUCTION], {}
    group: Any = typer.main.get_command(make_app())
    for name, command in group.commands.items():
        text, _, example = inspect.cleandoc(command.help).partition("\n\nExample: ")
        lines += [f"## {name}\n", text + "\n", *([f"`{example}`\n"] if example else [])]
        lines += table([each for each in command.params if each.rich_help_panel not in SHARED])
        taken = []
        for panel in SHARED:
            if members := [each for each in command.params if each.rich_help_panel == panel]:
                groups[panel] = members
                anchor = panel.lower().replace(",", "").replace(" ", "-")
                taken.append(f"[{panel}](#{anchor}-options)")
        lines.append(f"Also takes: {'; '.join(taken)}.\n")
    for panel in SHARED:
        lines += [f"## {panel} options\n", *table(groups[panel])]
    return "\n".join(lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
