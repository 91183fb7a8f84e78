"""Pictures of what `evaluate` and `tune` measured."""

import io
import textwrap
from collections.abc import Callable
from importlib.util import find_spec
from os import PathLike
from pathlib import Path
from typing import Any

from uusql.core.errors import UsageError, UusqlError
from uusql.core.result import Result
from uusql.core.whole_files import check_free, whole_file
from uusql.tasks.measuring.metrics import LOWER_IS_BETTER, METRICS

_FORMATS = (".png", ".svg", ".pdf")
_BEST, _OTHERS = "#1f6fb2", "#b0b7bd"
_MOST_BARS = 25
_MOST_LINES = 10


def check_plot(path: Path | None, force: bool) -> None:
    """Refuse before the measuring, not after it."""
    if find_spec("matplotlib") is None:
        raise UusqlError("no_matplotlib")
    if path is not None:
        if path.suffix.lower() not in _FORMATS:
            raise UsageError("not_a_picture", path=path, formats=_FORMATS)
        check_free(path, force)


def drawn(draw: Callable[[], Any], file: str | PathLike[str] | None, force: bool) -> Any:
    path = None if file is None else Path(file).expanduser()
    check_plot(path, force)
    import matplotlib

    # Between two dollar signs, a file's name would be read as mathematics.
    with matplotlib.rc_context({"text.parse_math": False}):
        figure = draw()
    if path:
        with whole_file(path, force) as hidden:
            figure.savefig(hidden, format=path.suffix[1:].lower())
    return figure


def evaluation(result: Result) -> Any:
    metrics = [name for name in result.columns if name in METRICS]
    rows = result.to_dicts()[:_MOST_BARS]
    names = [row["model"] + (f" @{row['n']}" if "n" in row else "") for row in rows]
    across = min(4, len(metrics))
    down = -(-len(metrics) // across)
    figure = _figure(max(6, 2.6 * across + 1.5), (1 + 0.3 * len(rows)) * down + 0.5)
    for index, metric in enumerate(metrics):
        axes = figure.add_subplot(down, across, index + 1)
        bars = axes.barh(
            range(len(rows)),
            [row[metric] or 0 for row in rows],
            0.6,
            xerr=[row.get(f"{metric}_margin") or 0 for row in rows],
            color=[_BEST if row.get(f"{metric}_diff") == 0 else _OTHERS for row in rows],
        )
        values = ["" if row[metric] is None else f"{row[metric]:.3f}" for row in rows]
        axes.bar_label(bars, values, padding=3, fontsize=9)
        axes.set_yticks(range(len(rows)), [""] * len(rows) if index % across else names)
        axes.invert_yaxis()
        axes.set_title(_caption(metric), fontsize=10)
        axes.margins(x=0.35)
        axes.set_xlim(left=0)
        axes.spines[["top", "right"]].set_visible(False)
    figure.suptitle(f"{result.notes[0]}\nwith 95% intervals", fontsize=10)
    return figure


def tuning(result: Result) -> Any:
    metric = next(name for name in result.columns if name in METRICS)
    varied = [name for name in result.columns[1:] if name.removeprefix("unseen_") not in METRICS]
    numeric = [n for n in varied if all(type(value) in (int, float) for value in result.column(n))]
    rows = [row for row in result.to_dicts() if row[metric] is not None]

    def label(row: dict[str, Any], names: list[str]) -> str:
        parts = (f"{name} {row[name]}" for name in names if row[name] not in (None, ""))
        return textwrap.fill(", ".join(parts).replace(", settings", ":"), 70)

    figure = _figure(8, 4.5 if numeric else 1.5 + 0.36 * len(rows[:_MOST_BARS]))
    axes = figure.add_subplot()
    if numeric:
        along, rest = numeric[0], [name for name in varied if name != numeric[0]]
        for series in list(dict.fromkeys(label(row, rest) for row in rows))[:_MOST_LINES]:
            points = sorted((row[along], row[metric]) for row in rows if label(row, rest) == series)
            axes.plot(*zip(*points, strict=True), marker="o", label=series or None)
        axes.plot(rows[0][along], rows[0][metric], "k*", markersize=14, label="best")
        axes.set(xlabel=along, ylabel=_caption(metric))
        figure.legend(loc="outside right upper", frameon=False)
    else:
        shown = rows[:_MOST_BARS][::-1]
        axes.plot([row[metric] for row in shown], range(len(shown)), "o")
        axes.set_yticks(range(len(shown)), [label(row, varied) for row in shown], fontsize=8)
        axes.set(xlabel=_caption(metric))
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    return figure


def _caption(metric: str) -> str:
    return f"{metric}\n({'lower' if metric in LOWER_IS_BETTER else 'higher'} is better)"


def _figure(width: float, height: float) -> Any:
    from matplotlib.figure import Figure

    figure: Any = Figure((width, height), dpi=110, layout="constrained")

    def as_png() -> bytes:
        figure.savefig(picture := io.BytesIO(), format="png")
        return picture.getvalue()

    # Without this, a notebook shows a figure only once pyplot has been imported.
    figure._repr_png_ = as_png
    return figure
