"""Makes sure that the user's own SQL sees only the training part."""

import json
from collections.abc import Iterator
from typing import Any

from uusql.core.errors import UsageError
from uusql.core.wording import Note
from uusql.graph.compose import compose
from uusql.models import FAMILIES
from uusql.models.settings import Settings
from uusql.tasks.dataset import Dataset
from uusql.tasks.measuring.entries import formulas_read

_STORED = "uusql.main."


def check_leaks(training: Dataset, settings: Settings) -> list[Note]:
    """Refuses what reads the stored ratings, and notes what reads data that cannot be split."""
    graph, formulas = training.unfitted_graph(settings), formulas_read(training, settings)
    written = {name: Note("your_formula", name=name) for name in formulas if name in graph.steps}
    if settings.repeats_where != "none":
        written["repeatable_items"] = Note("column_option", role="repeats_where")
    whole = {"ratings", "uusql_history", *(family.fitted for family in FAMILIES.values())}
    # A step's plan holds those before it, so the earliest is the one to name.
    others: set[str] = set()
    for step in sorted(written, key=lambda name: len(graph.rests_on(name))):
        read = _read(training, compose(graph.whole(step), prefix="uusql_")) - {"items"}
        if leaked := sorted(read & whole):
            raise UsageError("sees_held_out", what=written[step], tables=leaked)
        others |= read
    return [Note("reads_unsplit", tables=sorted(others))] * bool(others)


def _read(dataset: Dataset, query: str) -> set[str]:
    """The stored tables that a query scans, and the functions by which it reads files."""
    with dataset.engine.frame() as frame:
        # Once optimized, a plan may answer from a table's statistics, and no longer name it.
        frame.rows("SET SESSION explain_output = 'all'")
        plans = dict(frame.rows(f"EXPLAIN (FORMAT json) {query}"))
    return set(_scans(json.loads(plans["logical_plan"])))


def _scans(nodes: list[dict[str, Any]]) -> Iterator[str]:
    for node in nodes:
        name = node["extra_info"].get("Table", "")
        if name and not name.startswith("memory."):
            yield name.removeprefix(_STORED).lower()
        elif node["name"].startswith(("READ_", "PARQUET_")):
            yield node["name"].lower()
        yield from _scans(node["children"])
