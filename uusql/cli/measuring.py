"""The commands that measure models."""

import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from uusql.cli import terminal
from uusql.cli.formats import show, table
from uusql.cli.options import Connection, Model, Output, option
from uusql.core.errors import UsageError
from uusql.core.result import Result
from uusql.tasks.measuring import plots
from uusql.tasks.measuring.metrics import ERRORS, LISTS, METRICS

Plot = Annotated[Path | None, Option(help="Also draw the result, as .png, .svg or .pdf.")]
Force = Annotated[bool, Option("--force", help="Replace files that exist.")]


@dataclass
class Measuring:
    PANEL = "Splitting and measuring"

    folds: int | None = option(None, help="Hold out each of this many random folds in turn.")
    holdout: float | None = option(None, help="Hold out a random share, such as 0.2.")
    last: int | None = option(None, help="Hold out each user's last N ratings.")
    split_at: str | None = option(
        None,
        metavar="DATE",
        help="Hold out all from this date on; with several, each period in turn.",
    )
    rolling: int | None = option(None, help="Hold out each of this many latest periods in turn.")
    test: Path | None = option(None, help="Test on this file, and train on the other ratings.")
    seed: int = option(0, help="Seeds the split.")
    metrics: str | None = option(None, metavar="NAMES", help=f"Some of: {', '.join(METRICS)}.")
    n: str = option(
        "10", "-n", metavar="N", help="The length of the lists. evaluate takes several."
    )
    relevant_from: float | None = option(
        None, help="A held-out item is relevant from this rating up. Default: all are."
    )
    max_users: int | None = option(
        None,
        help="Measure on a sample of this many users; 0 for all. Default: by the models' cost.",
    )


def evaluate(
    *,
    lists: Annotated[
        Path | None, Option(help="Also measure another system's lists: user, item and rank.")
    ] = None,
    per_user: Annotated[
        Path | None,
        Option(help="Write each user's metrics to this .csv, .parquet, .jsonl or .xlsx."),
    ] = None,
    plot: Plot = None,
    force: Force = False,
    measuring: Measuring,
    output: Output,
    model: Model,
    connection: Connection,
) -> None:
    """Measure models side by side on held-out ratings, with the baselines.

    List several as in --model user,learned,top-n. The default split is --folds 5, or one by time
    for settings that follow time.

    Example: uusql evaluate --preset top-n --holdout 0.2
    """
    if plot:
        plots.check_plot(plot, force)
    with connection.read(sample_unasked=output.is_text and not (plot or per_user)) as recommender:
        files: dict[str, Any] = {"lists": lists, "per_user": per_user, "force": force}
        result = recommender.evaluate(**vars(measuring), **files, **model)
    show(result, output, _comparison)
    if plot:
        result.plot(plot, force=force)


def tune(
    *,
    save: Annotated[
        bool, Option("--save", help="Store the winner's settings, and train it if need be.")
    ] = False,
    budget: Annotated[
        str | None,
        Option(
            metavar="TIME",
            help="How long to search, such as 90s, 10m or 1h. Default: 10m; for a grid, no limit.",
        ),
    ] = None,
    plot: Plot = None,
    force: Force = False,
    measuring: Measuring,
    output: Output,
    model: Model,
    connection: Connection,
) -> None:
    """Search the models and settings that suit the data, and test the winner on unseen ratings.

    Where settings list several values, try every combination of those instead.
    The first of --metrics ranks them: by default rmse, or ndcg for a model that only ranks.

    Example: uusql tune --save
    """
    if save and connection.sample:
        raise UsageError("save_to_sample")
    if save and "step" in model:
        raise UsageError("save_with_step")
    if plot:
        plots.check_plot(plot, force)
    with connection.read(sample_unasked=output.is_text and not (plot or save)) as recommender:
        tuning = recommender.tune(**vars(measuring), budget=budget, **model)
    show(tuning.results, output)
    terminal.note(tuning.verdict)
    if plot:
        tuning.plot(plot, force=force)
    if save:
        with connection.write() as recommender:
            old = dict(recommender.settings())
            recommender.configure(**tuning.best)
            new = dict(recommender.settings())
        changed = [str(word) for pair in old.items() if pair not in new.items() for word in pair]
        back = f"; to go back: uusql config set {shlex.join(changed)}" if changed else ""
        terminal.note(f"stored these settings{back}")


def _comparison(result: Result) -> Iterator[str]:
    """The metrics, and then the intervals of the first for errors and of the first for lists."""
    labels = [name for name in ("model", "n") if name in result.columns]
    plain = [*labels, *(name for name in result.columns if name in METRICS)]
    figures = [row[: len(plain)] for row in result.rows]
    # A baseline that only ranks has no figure where only errors are measured.
    yield from table(Result(plain, [row for row in figures if set(row[len(labels) :]) != {None}]))
    for kind in (ERRORS, LISTS):
        compared = [name for name in plain if name in kind and f"{name}_diff" in result.columns]
        for metric in compared[:1]:
            rows = [
                (*map(row.get, labels), *_intervals(row, metric))
                for row in result.to_dicts()
                if row[f"{metric}_margin"] is not None
            ]
            if rows:
                yield ""
                yield from table(Result([*labels, f"{metric} (95%)", "from the best", ""], rows))


def _intervals(row: dict[str, Any], metric: str) -> tuple[str, str, str]:
    diff, margin = row[f"{metric}_diff"], row[f"{metric}_diff_margin"] or 0
    own = f"{row[metric]:.4f} +/- {row[f'{metric}_margin']:.4f}"
    if not (diff or margin):
        return own, "", "best"
    return own, f"{diff:+.4f} +/- {margin:.4f}", "worse" if abs(diff) > margin else "within chance"
