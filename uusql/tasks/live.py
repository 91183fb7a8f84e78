"""A database's current state, as a data set to ask."""

import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from os import PathLike
from pathlib import Path

from uusql.core.errors import InputError, UsageError
from uusql.core.facts import RATING_COLUMNS
from uusql.engines.duck import Duck
from uusql.engines.shelf import Shelf
from uusql.graph.relation import Relation, table
from uusql.store import formulas
from uusql.store.database import Database
from uusql.store.state import State
from uusql.tasks.dataset import Dataset

Steps = Mapping[str, str | PathLike[str]]
"""Queries in place of steps, each as text or as the path of a file."""


class Live:
    """What is kept of one state stays for the next, unless a write has outdated it."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._engine = Duck(database.instance, database.session)
        self._shelf = Shelf()
        self._lock = threading.Lock()
        self._last: tuple[State, object, Dataset] | None = None

    @contextmanager
    def reading(self, steps: Steps | None = None, *, stock: bool = False) -> Iterator[Dataset]:
        """`steps` go on top of the stored formulas. With `stock`, none of those is read."""
        with self.database.reading() as state:
            dataset = self._stock(state) if stock else self._dataset(state)
            yield self._with_steps(dataset, state, steps) if steps else dataset

    def _dataset(self, state: State) -> Dataset:
        with self._lock:
            if not self._last or self._last[0] is not state:
                meta, takes_back = state.meta, self._takes_back(state)
                basis = (meta.facts, _tables(state), takes_back, meta.views, meta.weights)
                if self._last and self._last[1] == (basis, state.revisions["other"]):
                    dataset = replace(self._last[2], revisions=state.revisions, writes=state.writes)
                else:
                    stock = replace(self._stock(state), takes_back=takes_back, writes=state.writes)
                    dataset = self._with_steps(stock, state, {})
                self._last = state, (basis, state.revisions["other"]), dataset
            return self._last[2]

    def _takes_back(self, state: State) -> bool:
        if state.meta.facts.has_ratings:
            return True
        with self.database.session() as session:  # each block of rows knows whether it has a null
            return bool(session.rows("SELECT 1 FROM ratings WHERE rating IS NULL LIMIT 1"))

    def _stock(self, state: State) -> Dataset:
        meta, weights = state.meta, None
        if meta.weights:
            name = meta.weights["table"]
            weights = meta.weights["signature"], table(name, f"uusql.main.{name}", source="other")
        return Dataset(
            self._engine, meta.facts, _tables(state), {}, weights, state.revisions, self._shelf
        )

    def _with_steps(self, dataset: Dataset, state: State, steps: Steps) -> Dataset:
        graph = dataset.unfitted_graph(state.meta.settings()).stock
        with self.database.session() as session:
            relations = formulas.users_relations(session)
            queries = formulas.replacements(session, relations, graph, state.meta.views)
            queries |= {name.strip().lower(): query_text(query) for name, query in steps.items()}
            found = formulas.read_formulas(session, queries, relations, graph)
        return dataset.with_formulas(found)


def query_text(query: str | PathLike[str]) -> str:
    if isinstance(query, str):
        return query
    if not isinstance(query, PathLike):
        raise UsageError("step_not_sql", value=query)
    try:
        data = Path(query).expanduser().read_bytes()
    except OSError as error:
        raise InputError("cannot_read", label=query, cause=error.strerror) from error
    from bs4 import UnicodeDammit

    return UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""


def _tables(state: State) -> dict[str, Relation]:
    tables = {
        "ratings": table("ratings", "uusql.main.ratings", source="ratings", columns=RATING_COLUMNS),
        "items": table("items", "uusql.main.items", source="items"),
        "all_events": table("all_events", state.events, source="ratings"),
    }
    if state.meta.facts.has_ratings:
        tables["current_ratings"] = table(
            "current_ratings", state.current_ratings, source="ratings"
        )
    return tables
