"""Measures some models side by side, with the baselines."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

from uusql.core.errors import UsageError
from uusql.core.result import Result
from uusql.core.wording import Note
from uusql.engines.duck import DuckFrame
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.ingest.sources import Source
from uusql.models.settings import Settings
from uusql.tasks import checks
from uusql.tasks.dataset import Dataset
from uusql.tasks.exporting.targets import FileTarget
from uusql.tasks.live import Steps
from uusql.tasks.measuring import entries, plots
from uusql.tasks.measuring.entries import Entry, Model
from uusql.tasks.measuring.grid import Grid, Options, shown
from uusql.tasks.measuring.measurer import Estimates, Measurer, list_rules
from uusql.tasks.measuring.metrics import LOWER_IS_BETTER, OF_ALL_USERS, Estimate
from uusql.tasks.measuring.splits import Split


class Evaluation(Result):
    """A row for each model. After the metrics come their margins and differences from the best."""

    def plot(self, path: str | PathLike[str] | None = None, *, force: bool = False) -> Any:
        """Each metric with its intervals, as a matplotlib figure, which `path` also saves."""
        return plots.drawn(lambda: plots.evaluation(self), path, force)


@dataclass(frozen=True)
class Data:
    """One state of a database."""

    stored: Dataset
    stepped: Dataset
    """With `steps` on top of the stored formulas."""
    steps: Steps
    settings: Settings
    """The stored ones."""

    def check(self, grid: Grid) -> None:
        for settings, options in grid.combinations.items():
            checks.check_settings(self.stepped, settings, options)
        entries.require_steps_read(list(grid.combinations), self.stepped, self.steps)

    def follows_time(self, models: Sequence[Settings]) -> bool:
        """Whether a random split would misjudge these models, or the stored one."""
        timed = {"recency", "trend", "half_life"}
        return any(timed & set(s.changed) or s.repeats for s in (self.settings, *models))


def evaluate(
    measurer: Measurer,
    data: Data,
    split: Split,
    grid: Grid,
    lists: Source | None,
    per_user: FileTarget | None,
) -> Evaluation:
    if grid.refusals:
        raise grid.refusals[0]
    data.check(grid)
    models = list(grid.combinations)
    # Another system can have been trained only on a part that its user can make too.
    if lists is not None and not (split.test is not None or split.last or len(split.dates) == 1):
        raise UsageError("lists_need_known_split")
    if lists is not None and not measurer.has_lists:
        raise UsageError("lists_need_list_metrics")
    if not split.given:
        by_time = split.by_time(data.stored) if data.follows_time(models) else None
        split = by_time or replace(split, folds=5)
    split = split.settled(data.stored)

    lineup: list[Entry] = list(_lineup(data, grid))
    with measurer.readers() as reader:
        if lists is not None:
            lineup.insert(0, entries.read_lists(reader, lists, data.stored))
        names = [entry.name for entry in lineup]
        with (
            closing(measurer.exams(data.stored, split, models, "Measuring")) as exams,
            measurer.scores(exams, lineup) as scores,
        ):
            estimates = measurer.estimates(scores)
            if per_user:
                _write(per_user, DuckFrame(reader.session), scores, names, measurer.metrics)

    heading = "held_out_lists" if measurer.has_lists else "held_out"
    notes = [Note(heading, split=split.note, n=measurer.cutoffs), *measurer.notes.values()]
    with_gaps = [each.model for each in models if each.predicts and each.needs_history]
    if with_gaps and set(LOWER_IS_BETTER) & set(measurer.metrics):
        notes.append(Note("same_pairs", models=list(dict.fromkeys(with_gaps))))
    return _table(measurer, names, estimates, [*notes, *grid.notes])


def _lineup(data: Data, grid: Grid) -> list[Model]:
    chosen = [
        model
        for settings, options in grid.combinations.items()
        for model in entries.versions(
            _name(settings, options, grid.varied), settings, data.stored, data.stepped, data.steps
        )
    ]
    taken = {model.name for model in chosen}
    baselines = entries.baselines(data.stored, list_rules(list(grid.combinations)))
    return chosen + [model for model in baselines if model.name not in taken]


def _name(settings: Settings, options: Options, varied: Sequence[str]) -> str:
    kinds = [shown(options, name) for name in varied if name in ("preset", "model")]
    values = [f"{n}={options[n]}" for n in varied if n in options and n not in ("preset", "model")]
    return " ".join([*(kinds or [settings.model]), *values, *["+ blend"] * settings.blend])


def _table(
    measurer: Measurer, names: Sequence[str], estimates: Estimates, notes: list[str]
) -> Evaluation:
    metrics, several = measurer.metrics, len(measurer.cutoffs) > 1
    cells = [(metric, "value") for metric in metrics]
    cells += [(m, part) for m in metrics if m not in OF_ALL_USERS for part in Estimate._fields[1:]]
    rows = [
        (name, *[n] * several, *(getattr(estimates[place, n, m], part) for m, part in cells))
        for n in measurer.cutoffs
        for place, name in enumerate(names)
    ]
    columns = [metric if part == "value" else f"{metric}_{part}" for metric, part in cells]
    return Evaluation(["model", *["n"] * several, *columns], rows, notes)


def _write(
    target: FileTarget, frame: DuckFrame, scores: Sql, names: list[str], metrics: Sequence[str]
) -> None:
    own = [metric for metric in metrics if metric not in OF_ALL_USERS]
    rows = render("evaluate/per_user", scores=scores, labels=names, metrics=own)
    ids = Sql(f"SELECT CAST(shown_user AS STRING) AS id FROM {scores}")
    target.check(frame, frame.session.value(f"SELECT count(*) FROM ({rows})"), ids)
    target.write(frame, rows, None)
