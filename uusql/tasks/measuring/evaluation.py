"""Measures one model, with the two baselines beside it."""

from collections.abc import Iterable

from uusql.core.errors import UsageError
from uusql.core.result import Result
from uusql.graph.quoting import Sql
from uusql.models.settings import Settings
from uusql.tasks.measuring.metrics import ERRORS, LISTS, Measurer, metric_names
from uusql.tasks.measuring.splits import Split


def chosen_metrics(metrics: str | Iterable[str] | None, predicts: bool) -> list[str]:
    if metrics is None:
        return list(ERRORS + LISTS if predicts else LISTS)
    names = metric_names(metrics)
    for name in names:
        if name in ERRORS and not predicts:
            raise UsageError(
                f"{name} needs predictions, which --implicit and --model popular do not make; "
                f"choose among: {', '.join(LISTS)}"
            )
    return names


def evaluate(measurer: Measurer, ratings: Sql, split: Split, settings: Settings) -> Result:
    database = measurer.database
    baselines = [Settings(model="bias", damping=settings.damping)] * database.meta.facts.has_ratings
    baselines.append(Settings(model="popular"))
    variants = [settings, *(b for b in baselines if b.model != settings.model or settings.blend)]
    label = f"Fold {{}} of {split.folds}" if split.folds else "Held-out ratings"
    scores = measurer.measure(split.parts(database, ratings), variants, 0, label)

    notes = [f"held out: {split}", *measurer.notes]
    if set(LISTS) & set(measurer.metrics):
        notes[0] += f"; lists of {measurer.n}"
    if {"rmse", "mae"} & set(measurer.metrics) and settings.needs_history:
        notes.append(
            f"every row's rmse and mae are over the same pairs, those that {settings.model} "
            "scores; --fallback bias scores them all"
        )
    names = [settings.model + " + blend" * settings.blend, *(each.model for each in variants[1:])]
    rows = [(name, *row.values()) for name, row in zip(names, scores, strict=True)]
    return Result(["model", *measurer.metrics], rows, notes)
