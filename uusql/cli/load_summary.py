"""What a load did, as lines for people to read."""

from collections.abc import Iterator

from uusql.core.wording import COMMAND_LINE, counted, worded
from uusql.tasks.load_summary import LoadSummary


def lines(summary: LoadSummary) -> Iterator[str]:
    if summary.columns:
        columns = ", ".join(f"{role} = {name}" for role, name in summary.columns.items())
        files = f" of {summary.files:,} files" if summary.files > 1 else ""
        yield f"read {counted(summary.rows, 'row')}{files}: {columns}"
        examples = (f"{role} {value[:40]!r}" for role, value in summary.examples.items())
        yield f"for example: {', '.join(examples)}"
        yield _fates(summary)
    people = f"{counted(summary.users, 'user')} and {counted(summary.items, 'item')}"
    if summary.implicit:
        events, pairs = counted(summary.events, "event"), counted(summary.ratings, "pair")
        yield f"the database holds {events}, which make {pairs} of {people}"
        if summary.columns:
            yield "this is implicit feedback (no ratings, or all equal): every event is kept"
    else:
        scale = ", on a scale of {:g} to {:g}".format(*summary.scale) if summary.scale else ""
        yield f"the database holds {counted(summary.ratings, 'rating')}, {people}{scale}"
    if summary.trained:
        yield "fitted the learned model's weights"
    if summary.advice:
        yield worded(summary.advice, COMMAND_LINE)


def _fates(summary: LoadSummary) -> str:
    left_out = f"{summary.empty:,} empty, {summary.skipped:,} skipped"
    if not summary.implicit:
        return f"{summary.superseded:,} superseded, {left_out}"
    by_users = summary.rows - summary.guests - summary.returns
    return (
        f"{by_users:,} by users, {summary.guests:,} by guests, {counted(summary.returns, 'return')}"
        f"; {summary.repeated:,} stored already, {left_out}"
    )
