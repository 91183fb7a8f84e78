"""Computes the item-item offsets for many users at once, a batch of items at a time.

That way an item's similarities are computed once for all of those users, and never all held.
"""

from collections.abc import Sequence

from uusql.core.progress import Progress
from uusql.engines.session import Session
from uusql.scoring.plan import Plan
from uusql.scoring.workers import MOST_SIMILARITIES, Span, Workers

_SHARED = ("swapped_votes", "swapped_other_centered_ratings")
_DENSE = 10


def item_offsets(workers: Workers, plans: Sequence[Plan], progress: Progress) -> list[str]:
    """A table for each plan. The plans center ratings alike, and the workers' own session has
    the tables `users` and `own_ratings`."""
    session, first = workers.session, plans[0]
    for name in _SHARED:
        workers.share(name, first.sql(name))
    if first.goal.n is None:
        workers.share("swapped_pairs", first.sql("swapped_pairs"))
    workers.share("item_targets", first.sql("item_targets"))
    targets, votes, voted = session.rows(
        "SELECT (SELECT count(*) FROM item_targets), count(*), count(DISTINCT user_id) "
        "FROM swapped_votes"
    )[0]
    reads = (*_SHARED, "swapped_pairs")
    session.temporary("targets", Span(0, 0).of("item_targets"))
    tables: list[str] = [
        session.scratch("offsets", f"{plan.sql('swapped_offsets', *reads)} LIMIT 0")
        for plan in plans
    ]

    def work(session: Session, span: Span) -> None:
        session.temporary("targets", span.of("item_targets"))
        made = ""
        for plan, table in zip(plans, tables, strict=True):
            similarities = plan.sql("swapped_similar_users", *reads)
            if similarities != made:
                session.temporary("swapped_similar_users", made := similarities)
            offsets = plan.sql("swapped_offsets", *reads, "swapped_similar_users")
            session.rows(f"INSERT INTO {table} {offsets}")

    # An item brings a similarity for each item voted on, and a candidate for each vote it meets.
    rows_per_item = votes
    if first.goal.n is None:
        pairs, users = session.rows("SELECT count(*), count(DISTINCT item_id) FROM swapped_pairs")[
            0
        ]
        rows_per_item = max(voted, 4 * pairs * votes // max(1, users * targets))
    size = min(2 * workers.rows // max(1, rows_per_item), -(-targets // workers.count))
    items = first.stage.sizes.items
    if voted * _DENSE > items:  # then the sums fill an array, which should fit the cache
        size = min(size, MOST_SIMILARITIES // items)
    spans = Span(1, targets).split(size)
    workers.run(spans, work, lambda span: progress("Comparing items", span.last, targets))
    return tables
