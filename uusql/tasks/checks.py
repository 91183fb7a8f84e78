"""Refuses settings that the data, or the user's formulas, would make void or wrong."""

from collections.abc import Collection

from uusql.core.errors import UsageError, UusqlError
from uusql.graph.compose import compose
from uusql.graph.steps import Graph
from uusql.models import lists
from uusql.models.lists import Filters
from uusql.models.setting import assignments
from uusql.models.settings import Settings
from uusql.tasks.dataset import Dataset

_COLUMNS = {"event_weights": "event", "quantity_power": "quantity"}
_TIMED = ("half_life", "recency", "trend")


def check_settings(dataset: Dataset, settings: Settings, given: Collection[str]) -> None:
    """`given` names the settings that were asked for just now."""
    changed = [name for name in given if name in settings.changed]
    for name in changed:
        if name in _COLUMNS and _COLUMNS[name] not in dataset.facts.event_columns:
            raise UsageError("needs_column", name=name, column=_COLUMNS[name])
        if name in _TIMED and not is_dated(dataset):
            raise UsageError("needs_dates", name=name)
        if name != "model" and dataset.formulas:
            _refuse_void(
                dataset,
                name,
                (settings, None),
                (settings.but(**{name: settings.defaults[name]}), None),
            )
    if "event_weights" not in changed:
        return
    kinds = dataset.ask("queries/event_kinds").column("kind")
    if strange := [
        kind for kind in assignments(settings.event_weights) if kind.lower() not in kinds
    ]:
        raise UsageError("no_such_kind", strange=strange, kinds=kinds)


def check_filters(dataset: Dataset, settings: Settings, filters: Filters) -> None:
    if filters and dataset.formulas:
        name = next(name for name, value in vars(filters).items() if value)
        _refuse_void(dataset, name, (settings, filters), (settings, None))


def check_conditions(dataset: Dataset, settings: Settings, filters: Filters | None = None) -> None:
    """Try what the user wrote about the items' columns, so that an error can name the option."""
    graph = dataset.unfitted_graph(settings, filters)
    written = {
        "where": (filters and filters.where, "matching_items"),
        "repeats_where": (settings.changed.get("repeats_where"), "repeatable_items"),
        "max_per": (lists.cap(settings)[0], "item_groups"),
    }
    with dataset.engine.frame() as frame:
        for name, (text, step) in written.items():
            try:
                if text:
                    query = compose(graph.whole(step), dialect=graph.dialect, prefix="uusql_")
                    frame.rows(f"SELECT count(*) FROM ({query}) AS tried")
            except UusqlError as error:
                described = frame.rows(f"DESCRIBE SELECT * FROM {graph.whole('items').text}")
                columns = [f'"{column}" {kind}' for column, kind, *_ in described]
                cause = str(error.fields.get("text", error)).split("Candidate")[0].strip()
                code = "no_such_column" if name == "max_per" else "bad_condition"
                raise UsageError(
                    code, name=name, text=text, cause=cause, columns=columns
                ) from error


def is_dated(dataset: Dataset) -> bool:
    return dataset.ask("shared/event_times")[0].newest is not None


def _refuse_void(dataset: Dataset, name: str, *sides: tuple[Settings, Filters | None]) -> None:
    """A setting is void if it changes the stock SQL, and no longer does with the formulas."""

    def same(graphs: list[Graph]) -> bool:
        return all(
            len({g.whole(step) for g in graphs}) == 1 for step in ("predictions", "recommendations")
        )

    graphs = [dataset.unfitted_graph(*side) for side in sides]
    if same(graphs) and not same([graph.stock for graph in graphs]):
        steps = [step for step in dataset.formulas if step in graphs[0].rests_on("recommendations")]
        raise UsageError("void_setting", name=name, steps=steps)
