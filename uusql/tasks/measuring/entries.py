"""What is measured side by side: models under their formulas, baselines, and others' lists."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path

from uusql.core.errors import InputError, UsageError
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.graph.steps import Formula
from uusql.ingest import names
from uusql.ingest.advice import without_options
from uusql.ingest.columns import choose
from uusql.ingest.events import Events
from uusql.ingest.lists import pairs_query
from uusql.ingest.options import ReadOptions
from uusql.ingest.ratings import require_rows
from uusql.ingest.sources import Reader, Source
from uusql.models import FAMILIES
from uusql.models.settings import Settings
from uusql.tasks.dataset import Dataset
from uusql.tasks.live import Steps

# What orders a list, and whether its best item has the lowest value (1) or the highest (-1).
_ORDERS = {"rank": 1, "position": 1, "score": -1, "prediction": -1, "rating": -1}


@dataclass(frozen=True)
class Model:
    name: str
    settings: Settings
    formulas: Mapping[str, Formula] = field(default_factory=dict)


@dataclass(frozen=True)
class GivenLists:
    name: str
    table: Sql
    """With the columns user_id, rank and item_id."""


Entry = Model | GivenLists


def formulas_read(dataset: Dataset, settings: Settings) -> dict[str, Formula]:
    """The user's formulas and views that have a part in a model's answers."""
    if not dataset.formulas:
        return {}
    read = {each.name for each in dataset.unfitted_graph(settings).whole("recommendations").walk()}
    read |= {each.name for each in dataset.unfitted_graph(settings).whole("predictions").walk()}
    return {name: formula for name, formula in dataset.formulas.items() if name in read}


def stock(dataset: Dataset) -> Dataset:
    """On the stock steps. A formula for `current_ratings` stays, since it says what the data is."""
    steps = dataset.unfitted_graph(dataset.default_settings).steps
    kept = (name for name in dataset.formulas if name == "current_ratings" or name not in steps)
    return dataset.with_formulas({name: dataset.formulas[name] for name in kept})


def follows_steps(settings: Settings, stored: Dataset, stepped: Dataset) -> bool:
    return formulas_read(stepped, settings) != formulas_read(stored, settings)


def versions(
    name: str, settings: Settings, stored: Dataset, stepped: Dataset, steps: Steps
) -> list[Model]:
    """A model as it is stored or, where `steps` change it, that beside the others."""
    plain = Model(name, settings, stock(stored).formulas)
    own = [Model(f"{name} + stored formula", settings, stored.formulas)]
    own *= follows_steps(settings, stock(stored), stored)
    if not follows_steps(settings, stored, stepped):
        return own or [plain]
    labels = (_label(query, step) for step, query in steps.items())
    return [Model(" + ".join([name, *labels]), settings, stepped.formulas), *own, plain]


def require_steps_read(
    models: Sequence[Settings], stepped: Dataset, steps: Mapping[str, object]
) -> None:
    read = {name for settings in models for name in formulas_read(stepped, settings)}
    if unread := [name for name in steps if name.strip().lower() not in read]:
        raise UsageError("step_not_read", steps=unread)


def baselines(dataset: Dataset, rules: Settings) -> list[Model]:
    """Those that suit the data, held to the same rules about what a list may hold."""
    shared = {name: rules[name] for name in ("repeats", "repeats_where", "max_per", "damping")}
    found = []
    for family in (each for each in FAMILIES.values() if each.is_baseline):
        fills = family.needs_history and rules.fallback == "popular"
        settings = Settings(
            model=family.name,
            implicit=not dataset.facts.has_ratings,
            fallback=rules.fallback if fills else "none",
            **shared,
        )
        try:
            family.check(settings)
        except UsageError:
            continue
        found.append(Model(family.name, settings, stock(dataset).formulas))
    return found


@without_options()
def read_lists(reader: Reader, source: Source, dataset: Dataset) -> GivenLists:
    """In the order of a rank or a score, and otherwise in that of the rows."""
    options = ReadOptions()
    table = reader.table(source, options)
    if table.header is None and len(table.used_columns()) > 2:
        raise InputError("lists_without_header", label=table.label)
    chosen = choose(table, options, ("user", "item"))
    header = [names.plain(name) for name in table.header or []]
    order = next((name for name in _ORDERS if name in header), "")
    if order:
        chosen["rating"] = header.index(order)
    elif strange := [
        table.name(index)
        for index in table.used_columns()
        if index not in chosen.values() and table.header and table.header[index]
        if table.values(index) and all(map(names.is_number, table.values(index)))
    ]:
        raise InputError("lists_order_unclear", label=table.label, columns=strange)
    events = require_rows(Events(table, chosen, options, reader.session.rows))
    pairs = pairs_query(events, dataset.facts)
    lists = render("evaluate/given_lists", pairs=pairs, sign=_ORDERS.get(order, 1))
    name = f"lists in {Path(source).name}" if isinstance(source, str | PathLike) else "given lists"
    return GivenLists(name, reader.session.scratch("given_lists", lists))


def _label(query: object, step: str) -> str:
    return Path(query).name if isinstance(query, PathLike) else step
