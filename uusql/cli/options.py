"""Groups of options that several commands share. A command takes a group as one parameter."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal, NewType

import typer

from uusql.cli import terminal
from uusql.recommender import Recommender
from uusql.server.handover import Handover
from uusql.store.database import default_path

Model = NewType("Model", dict[str, Any])
"""The model's settings, as far as they were given."""

By = Annotated[
    Literal["order"] | None, typer.Option(help="order: the items that are bought together.")
]


def option(default: Any, *names: str, **details: Any) -> Any:
    return field(default=default, metadata={"names": names, "details": details})


@dataclass
class Connection:
    PANEL = "Database"

    db: Path | None = option(None, envvar="UUSQL_DB", help="The file. Default: ./uusql.duckdb.")
    sample: bool = option(False, "--sample", help="Use the bundled MovieLens sample.")
    threads: int | None = option(None, help="The most threads to use. Default: one for each core.")
    memory_limit: str | None = option(
        None,
        metavar="SIZE",
        help="The most memory to use, such as 2GB. Default: 80% of the machine's.",
    )

    @property
    def limits(self) -> dict[str, Any]:
        return {"threads": self.threads, "memory_limit": self.memory_limit}

    def wants_sample(self, *, unasked: bool) -> bool:
        """`unasked` lets a command that only prints text fall back on the sample."""
        if self.sample and self.db and self.db != default_path():
            raise typer.BadParameter("--sample and --db make no sense together")
        if unasked and not (self.sample or self.db or default_path().exists()):
            terminal.note("no uusql.duckdb here, so this is the bundled MovieLens sample")
            return True
        return self.sample

    def read(self, *, sample_unasked: bool = False) -> Recommender:
        if self.wants_sample(unasked=sample_unasked):
            recommender = Recommender.sample(**self.limits)
        else:
            recommender = Recommender(self.db, **self.limits)
        recommender.progress = terminal.progress
        return recommender

    def server(self) -> Handover | None:
        """The way to the server that has the file, if one does."""
        return None if self.sample else Handover.to_server_of(self.db or default_path())

    def write(self) -> Recommender:
        if self.sample:
            raise typer.BadParameter(
                "the sample cannot be changed; make a copy with: uusql download sample"
            )
        recommender = Recommender(self.db, write=True, **self.limits)
        recommender.progress = terminal.progress
        return recommender


@dataclass
class Output:
    PANEL = "Output"

    format: Literal["text", "csv", "json"] = option(
        "text", help="Print the result as text, csv or json."
    )

    @property
    def is_text(self) -> bool:
        return self.format == "text"


@dataclass
class AnswerOutput(Output):
    show_sql: bool = option(
        False, "--show-sql", help="Print SQL that gives the answer in the DuckDB shell."
    )
    show_plan: bool = option(False, "--show-plan", help="Print the stages that would be run.")

    @property
    def shown(self) -> dict[str, bool]:
        return {"show_sql": self.show_sql, "show_plan": self.show_plan}


@dataclass
class ItemFilters:
    PANEL = "Filters"

    where: str | None = option(
        None,
        metavar="SQL",
        help='SQL on the items\' columns, such as "year > 1990". Trusted input only.',
    )
    min_ratings: int = option(0, help="Only items with at least this many ratings.")
    allow: Path | None = option(None, help="Only the items in this file, by id or title.")
    exclude: Path | None = option(None, help="None of the items in this file.")


@dataclass
class Reading:
    PANEL = "Reading the file"

    user: str | None = option(None, metavar="COLUMN", help="The user column's name or number.")
    item: str | None = option(None, metavar="COLUMN", help="The item column.")
    rating: str | None = option(None, metavar="COLUMN", help="The rating column, or none.")
    time: str | None = option(None, metavar="COLUMN", help="The time column, or none.")
    scale: tuple[float, float] | None = option(
        None, metavar="LOW HIGH", help="The rating scale. Default: the lowest and highest rating."
    )
    missing: list[str] | None = option(
        None, metavar="VALUE", help="A value that means no rating. May be repeated."
    )
    wide: Literal["users", "items"] | None = option(
        None, help="The file is a sheet of users by items, whose rows are users or items."
    )
    ignore: list[str] | None = option(
        None,
        metavar="LABEL",
        help="Leave out this row or column of a sheet, or this title above lists. May be repeated.",
    )
    layout: Literal["lists", "baskets"] | None = option(
        None, help="Each line is a user's id and their items (lists), or one basket (baskets)."
    )
    table: str | None = option(
        None, metavar="NAME", help="The table of a DuckDB file, or the sheet of a workbook."
    )
    encoding: str | None = option(
        None,
        metavar="NAME",
        help="The text's encoding. Default: UTF-8, UTF-16 or Windows-1252, as found.",
    )
    decimal: str | None = option(None, metavar="MARK", help="The decimal mark: . or ,")
    date_order: Literal["dmy", "mdy"] | None = option(None, help="Read 03/04/2020 as dmy or mdy.")
    skip_bad_rows: bool = option(False, "--skip-bad-rows", help="Skip and count bad rows.")

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}
