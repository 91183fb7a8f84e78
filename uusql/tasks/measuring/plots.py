"""Pictures of what `evaluate` and `tune` measured."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from uusql.core.errors import UsageError, UusqlError
from uusql.core.result import Result
from uusql.tasks.exporting.targets import check_free, whole_file
from uusql.tasks.measuring.metrics import ERRORS, LISTS

_FORMATS = (".png", ".svg", ".pdf")
_CHOSEN, _OTHERS = "#1f6fb2", "#b0b7bd"
_MOST_BARS = 25


def check_plot(path: Path, force: bool) -> None:
    """Refuse before the measuring, not after it."""
    if find_spec("matplotlib") is None:
        raise UusqlError(
            "--plot needs matplotlib; install uusql with its extra: pip install '.[plot]'"
        )
    if path.suffix.lower() not in _FORMATS:
        raise UsageError(f"--plot {path} must end in {', '.join(_FORMATS)}")
    check_free(path, force)


def plot_evaluation(result: Result, path: Path, force: bool) -> None:
    metrics = result.columns[1:]
    across = min(4, len(metrics))
    down = -(-len(metrics) // across)
    figure = _figure(max(5, 2.7 * across), 2.5 * down + 0.4)
    for index, metric in enumerate(metrics, 1):
        axes = figure.add_subplot(down, across, index)
        measured = [(row[0], row[index]) for row in result.rows if row[index] is not None]
        colors = [_CHOSEN if name == result.rows[0][0] else _OTHERS for name, _ in measured]
        bars = axes.bar([name for name, _ in measured], [v for _, v in measured], 0.6, color=colors)
        axes.bar_label(bars, fmt="%.3f")
        axes.set_title(_caption(metric), fontsize=10)
        axes.margins(y=0.15)
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(result.notes[0].capitalize(), fontsize=10)
    _save(figure, path, force)


def plot_tuning(result: Result, metric: str, path: Path, force: bool) -> None:
    varied = [name for name in result.columns[1:-1] if name not in ERRORS + LISTS]
    numeric = [n for n in varied if all(type(value) in (int, float) for value in result.column(n))]
    rows = result.to_dicts()

    def label(row: dict[str, Any], names: list[str]) -> str:
        return ", ".join(f"{name} {row[name]}" for name in names if row[name] is not None)

    figure = _figure(8, 4.5)
    axes = figure.add_subplot()
    if numeric:
        along, rest = numeric[0], [name for name in varied if name != numeric[0]]
        for series in list(dict.fromkeys(label(row, rest) for row in rows))[:10]:
            points = sorted((row[along], row[metric]) for row in rows if label(row, rest) == series)
            axes.plot(*zip(*points, strict=True), marker="o", label=series or None)
        axes.plot(rows[0][along], rows[0][metric], "k*", markersize=14, label="best")
        axes.set(xlabel=along, ylabel=_caption(metric))
        figure.legend(loc="outside right upper", frameon=False)
    else:
        shown = rows[:_MOST_BARS][::-1]
        axes.plot([row[metric] for row in shown], [label(row, varied) for row in shown], "o")
        axes.set(xlabel=_caption(metric))
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    _save(figure, path, force)


def _caption(metric: str) -> str:
    return f"{metric} ({'lower' if metric in ('rmse', 'mae') else 'higher'} is better)".replace(
        " (", "\n("
    )


def _figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    return Figure((width, height), dpi=110, layout="constrained")


def _save(figure: Any, path: Path, force: bool) -> None:
    with whole_file(path, force) as hidden:
        figure.savefig(hidden, format=path.suffix[1:].lower())
