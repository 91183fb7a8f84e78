"""Searches a grid of settings on part of the ratings, and tests the winner on the rest."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from uusql.core.errors import UsageError, UusqlError
from uusql.core.result import Result
from uusql.graph.quoting import Sql
from uusql.models.settings import Settings, checked, layered, resolve, setting_name
from uusql.store.meta import Meta
from uusql.tasks.measuring.metrics import ERRORS, Measurer
from uusql.tasks.measuring.splits import Split

MOST_COMBINATIONS = 500
_DEFAULT_GRID = {"neighbors": [10, 30, 60, 100]}


@dataclass
class Tuning:
    results: Result
    """A row for each combination, best first, measured on the part that the search saw."""
    metric: str
    best: dict[str, Any]
    """The winner's options."""
    unseen: float | None
    """The winner's metric on ratings that the search did not see."""
    unseen_before: float | None
    """The same for the stored settings, where they have this metric."""


@dataclass(frozen=True)
class Grid:
    combinations: dict[Settings, dict[str, Any]]
    """The options that give each distinct model."""
    varied: list[str]
    notes: list[str]

    @property
    def predicts(self) -> bool:
        return all(settings.predicts for settings in self.combinations)


def make_grid(meta: Meta, options: Mapping[str, Any]) -> Grid:
    axes = {setting_name(name): value for name, value in options.items() if value is not None}
    axes = {name: _values(name, value) for name, value in axes.items()}
    if all(len(values) == 1 for values in axes.values()) and "neighbors" not in axes:
        axes |= _DEFAULT_GRID
    if (size := math.prod(map(len, axes.values()))) > MOST_COMBINATIONS:
        raise UsageError(
            f"this grid has {size:,} combinations, and the limit is {MOST_COMBINATIONS}"
        )

    combinations: dict[Settings, dict[str, Any]] = {}
    refusals = []
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        try:
            settings = meta.settings(**chosen)
        except UsageError as error:
            refusals.append(error)
            try:  # in a grid over models, an option need not apply to all of them
                settings = resolve(
                    layered(meta.stored_settings, chosen), {}, has_ratings=meta.facts.has_ratings
                )
            except UsageError:
                continue
        applied = {k: v for k, v in chosen.items() if k == "preset" or getattr(settings, k) == v}
        combinations.setdefault(settings, applied | ({"blend": True} if settings.blend else {}))
    if len(refusals) == size:
        raise refusals[0]
    skipped = size - len(combinations)
    notes = [f"left out {skipped:,} combinations that repeat another or make no sense"] * bool(
        skipped
    )
    return Grid(combinations, [name for name, values in axes.items() if len(values) > 1], notes)


def _values(name: str, value: Any) -> list[Any]:
    if isinstance(value, str):
        value = value.split(",")
    values = [checked(name, each) for each in (value if isinstance(value, Iterable) else [value])]
    if not values:
        raise UsageError(f"give at least one value for {name}")
    return list(dict.fromkeys(values))


def tune(measurer: Measurer, ratings: Sql, split: Split, grid: Grid) -> Tuning:
    database, metric = measurer.database, measurer.metrics[0]
    # Settings with the same similarities come together, so that those are computed once.
    variants = sorted(grid.combinations, key=_similarity_key)
    outer = Split(holdout=0.2, seed=split.seed) if split.folds else split

    # Where a model has no score the bias baseline answers, so that all errors cover all pairs.
    filler = [Settings(model="bias")] if set(measurer.metrics) & set(ERRORS) else []
    for final in outer.parts(database, ratings):
        with database.session() as session:
            inner = split.inside(session, final.training)
        label = f"Search, fold {{}} of {inner.folds}" if inner.folds else "Search"
        folds = inner.parts(database, final.training)
        scores = measurer.measure(folds, variants + filler, len(variants), label)
        sign = 1 if metric in ("rmse", "mae") else -1
        ranked = sorted(
            zip(variants, scores, strict=False), key=lambda pair: sign * (pair[1][metric] or 0)
        )
        finalists = [ranked[0][0], database.meta.settings()]
        tested = replace(measurer, metrics=[metric]).measure([final], finalists + filler, 2, "Test")

    if tested[0][metric] is None:
        raise UusqlError("no combination could be measured")
    rows = [
        (
            rank,
            *map(grid.combinations[settings].get, grid.varied),
            *row.values(),
            tested[0][metric] if rank == 1 else None,
        )
        for rank, (settings, row) in enumerate(ranked, 1)
    ]
    notes = [
        f"held out: {outer}; the search split the rest by {inner}",
        *grid.notes,
        *measurer.notes,
    ]
    if filler:
        notes.append("where a model has no score, the bias baseline's error counts in its place")
    columns = ["rank", *grid.varied, *measurer.metrics, f"unseen_{metric}"]
    best = grid.combinations[ranked[0][0]]
    return Tuning(Result(columns, rows, notes), metric, best, tested[0][metric], tested[1][metric])


def _similarity_key(s: Settings) -> tuple[Any, ...]:
    centering = (s.implicit, s.normalize, s.damping)
    return (
        *centering,
        s.similarity,
        s.item_discount,
        s.asymmetry,
        s.min_overlap,
        s.shrinkage,
        s.min_similarity,
    )
