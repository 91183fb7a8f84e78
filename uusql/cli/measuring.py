"""The commands that measure models."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Option

from uusql.cli import terminal
from uusql.cli.formats import show
from uusql.cli.options import Connection, Model, Output, option
from uusql.core.errors import UsageError
from uusql.core.wording import COMMAND_LINE
from uusql.tasks.measuring import plots
from uusql.tasks.measuring.metrics import ERRORS, LISTS

Plot = Annotated[Path | None, Option(help="Also draw the result, as .png, .svg or .pdf.")]
Force = Annotated[bool, Option("--force", help="Replace the plot's file if it exists.")]


@dataclass
class Measuring:
    PANEL = "Splitting and measuring"

    folds: int | None = option(None, help="Hold out each of this many random folds in turn.")
    holdout: float | None = option(None, help="Hold out a random share, such as 0.2.")
    last: int | None = option(None, help="Hold out each user's last N ratings.")
    split_at: str | None = option(None, metavar="DATE", help="Hold out all from this date on.")
    test: Path | None = option(None, help="Test on this file, and train on the other ratings.")
    seed: int = option(0, help="Seeds the split.")
    metrics: str | None = option(None, help=f"Some of: {', '.join(ERRORS + LISTS)}.")
    n: int = option(10, "-n", help="The length of the lists.")
    relevant_from: float | None = option(
        None, help="A held-out item is relevant from this rating up. Default: all are."
    )
    max_users: int | None = option(
        None, help="Measure on a sample of this many users; 0 for all. Default: by the data's size."
    )


def evaluate(
    *,
    plot: Plot = None,
    force: Force = False,
    measuring: Measuring,
    output: Output,
    model: Model,
    connection: Connection,
) -> None:
    """Measure a model on held-out ratings, beside bias and popular. Default: --folds 5.

    Example: uusql evaluate --preset top-n --holdout 0.2
    """
    if plot:
        plots.check_plot(plot, force)
    with connection.read(sample_unasked=output.is_text and not plot) as recommender:
        result = recommender.evaluate(**vars(measuring), **model)
    show(result, output)
    if plot:
        plots.plot_evaluation(result, plot, force)


def tune(
    *,
    save: Annotated[bool, Option("--save", help="Store the winner's settings.")] = False,
    plot: Plot = None,
    force: Force = False,
    measuring: Measuring,
    output: Output,
    model: Model,
    connection: Connection,
) -> None:
    """Try every combination of the listed settings, and test the winner on unseen ratings.

    The first of --metrics ranks them: by default rmse, or ndcg for implicit feedback.
    The default split is --holdout 0.2.

    Example: uusql tune -k 10,30,60 --similarity cosine,pearson
    """
    if save and connection.sample:
        raise UsageError("--save cannot change the sample; make a copy: uusql download sample")
    if plot:
        plots.check_plot(plot, force)
    with connection.read(sample_unasked=output.is_text and not (plot or save)) as recommender:
        tuning = recommender.tune(**vars(measuring), **model)
    show(tuning.results, output)
    options = " ".join(
        COMMAND_LINE.option(name if value else f"no_{name}")
        if isinstance(value, bool)
        else f"{COMMAND_LINE.option(name)} {value}"
        for name, value in tuning.best.items()
    )
    before = (
        "" if tuning.unseen_before is None else f" (stored settings: {tuning.unseen_before:.4f})"
    )
    terminal.note(f"best: {options}; {tuning.metric} {tuning.unseen:.4f} on unseen ratings{before}")
    if plot:
        plots.plot_tuning(tuning.results, tuning.metric, plot, force)
    if save:
        with connection.write() as recommender:
            old = dict(recommender.settings())
            recommender.configure(**tuning.best)
            new = dict(recommender.settings())
        changed = " ".join(f"{name} {value}" for name, value in old.items() if value != new[name])
        back = f"; to go back: uusql config set {changed}" if changed else ""
        terminal.note(f"stored these settings{back}")
