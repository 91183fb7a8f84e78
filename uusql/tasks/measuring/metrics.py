"""The metrics, and the checked options that say how to take them."""

from collections.abc import Iterable
from typing import NamedTuple

from uusql.core.errors import UsageError
from uusql.core.ids import checked_n

ERRORS = ("rmse", "mae", "coverage")
LISTS = ("ndcg", "precision", "recall", "mrr", "catalog_coverage", "hit_rate", "map", "novelty")
METRICS = ERRORS + LISTS
LOWER_IS_BETTER = ("rmse", "mae")
OF_ALL_USERS = ("catalog_coverage",)
"""These are no mean over users, and so have no interval."""
_MOST_CUTOFFS = 20

Names = str | Iterable[str]
Cutoffs = int | str | Iterable[int]


class Estimate(NamedTuple):
    """The columns of sql/evaluate/summary.sql."""

    value: float | None = None
    margin: float | None = None
    diff: float | None = None
    diff_margin: float | None = None


def metric_names(metrics: Names) -> list[str]:
    given = metrics.split(",") if isinstance(metrics, str) else metrics
    names = [name.strip().lower().replace("-", "_") for name in given]
    names = ["catalog_coverage" if name == "catalog" else name for name in names]
    for name in names or [""]:
        if name not in METRICS:
            raise UsageError("no_such_metric", name=name, names=METRICS)
    return list(dict.fromkeys(names))


def chosen_metrics(metrics: Names | None, *, predicts: bool) -> list[str]:
    if metrics is None:
        return list(METRICS if predicts else LISTS)
    names = metric_names(metrics)
    for name in names:
        if name in ERRORS and not predicts:
            raise UsageError("metric_needs_predictions", name=name, names=LISTS)
    return names


def cutoffs(n: Cutoffs) -> list[int]:
    given: Iterable[object] = n if isinstance(n, Iterable) else [n]
    if isinstance(n, str):
        given = [int(text) if text.strip().isdecimal() else text for text in n[:200].split(",")]
    lengths = list(dict.fromkeys(checked_n(each) for each in given))  # type: ignore[arg-type]
    if not 1 <= len(lengths) <= _MOST_CUTOFFS:
        raise UsageError("too_many_cutoffs", most=_MOST_CUTOFFS)
    return lengths
