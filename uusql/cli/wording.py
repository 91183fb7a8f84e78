"""Results as lines for people to read."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from uusql.cli.formats import table
from uusql.core.result import Result
from uusql.core.wording import counted
from uusql.models import FAMILIES
from uusql.models.settings import Settings
from uusql.tasks.exporting.export import ExportSummary


def named(item: object, title: str | None) -> str:
    return f"{item} ({title})" if title else f"{item}"


def _who(user: object) -> str:
    return "these ratings" if user is None else f"user {user}"


def _source(row: Any) -> str:
    source = getattr(row, "source", None)
    return f" ({source} fallback)" if source in FAMILIES and FAMILIES[source].filling else ""


def predictions(result: Result) -> Iterator[str]:
    rows = zip(result, result.reasons, strict=True)
    for user, group in groupby(rows, key=lambda pair: pair[0].user_id):
        yield f"predictions for {_who(user)}:"
        for row, reason in group:
            if row.score is None:
                answer = f"no score: {reason}"
            elif row.prediction is None:
                answer = f"score {row.score:.3f} (not a rating){_source(row)}"
            else:
                answer = f"{row.prediction:.3f}{_source(row)}"
            yield f"  {named(row.item_id, row.title)}: {answer}"


def recommendations(result: Result) -> Iterator[str]:
    for user, rows in groupby(result, key=lambda row: row.user_id):
        yield f"recommendations for {_who(user)}:"
        for row in rows:
            yield f"  {named(row.item_id, row.title)}: {row.score:.3f}{_source(row)}"


def similar(result: Result, heading: str) -> Iterator[str]:
    if result.rows:
        yield heading
    for row in result:
        line = f"  {named(row.neighbor_id, getattr(row, 'title', None))}: {row.similarity:.3f}"
        if hasattr(row, "lift"):
            line += f" (in {counted(row.shared, 'order')}, lift {row.lift:.1f})"
        yield line


def found(result: Result, counting: str) -> Iterator[str]:
    for row in result:
        yield f"{named(row.item_id, row.title)}: {counted(row.rating_count, counting)}"


def explanation(result: Result, settings: Settings) -> Iterator[str]:
    first = result[0]
    family = FAMILIES[first.source] if _source(first) else settings.family
    yield f"{named(first.item_id, first.title)} for {_who(first.user_id)}:"
    if first.score is not None:
        start = family.start(settings)
        if family.shows_biases(settings):
            start = (
                f"global mean {first.global_mean:.3f}, user bias {first.user_bias:+.3f}, "
                f"item bias {first.item_bias:+.3f}"
            )
        yield f"  start: {first.start:.3f} ({start})"
    if hasattr(first, "trend") and not _source(first):
        yield f"  trend: the model's part is multiplied by {first.trend:.3f}"
    for kind, group in groupby((row for row in result if row.kind), key=lambda row: row.kind):
        measures = ("similarity", "shared", "rating", "contribution")
        words = {"kind": f"similar {kind}"} | dict(zip(measures, measures, strict=True))
        words |= settings.family.headings(settings)
        shown = [name for name in measures if words[name]]
        rows = [
            (named(r.neighbor_id, r.neighbor_title), *(getattr(r, name) for name in shown))
            for r in group
        ]
        parts = Result([words[name] for name in ("kind", *shown)], rows)
        yield from (f"  {line}" for line in table(parts, decimals=3))
    if first.score is None:
        yield f"  no score: {first.reason}"
        return
    moved = sum(row.contribution for row in result)
    sum_up = f" = {first.start:.3f} {'-' if moved < 0 else '+'} {abs(moved):.3f}" if moved else ""
    yield f"  score: {first.score:.3f}{sum_up}{_source(first)}"
    if first.prediction not in (None, first.score):
        yield f"  prediction: {first.prediction:.3f} (the end of the rating scale)"


def exported(summary: ExportSummary) -> str:
    rows, lists = counted(summary.rows, "row"), counted(summary.lists, "list")
    return f"wrote {rows} in {lists} to {summary.target}"
