"""Changes to the table `items`. Each runs inside a database's transaction."""

from uusql.core import paths
from uusql.engines.session import Session
from uusql.graph.quoting import Sql, exact_path, identifier
from uusql.graph.render import render
from uusql.store import tables


def replace(
    session: Session, query: Sql, *, keep_others: bool = False, keep_titles: bool = False
) -> None:
    """With `keep_titles`, the stored titles stay if the query has none."""
    kept = []
    if keep_others:
        new = {row[0].lower() for row in session.rows(f"DESCRIBE {query}")}
        stored = [row[0] for row in session.rows("DESCRIBE items")]
        kept = [identifier(name) for name in stored if name.lower() not in new]
    if keep_others or (keep_titles and not session.value(f"SELECT count(title) FROM ({query})")):
        query = render("store/new_items", query=query, keep_others=keep_others, kept=kept)
    session.temporary("new_items", query)
    with tables.indexes_kept(session, "items"):
        session.rows("CREATE OR REPLACE TABLE items AS SELECT * FROM new_items")
        tables.comment(session, "items")


def drop_sample(session: Session) -> int:
    """Drop the items if they are the sample's, and count those that remain."""
    if not tables.has_titles(session):
        return 0
    sample = exact_path(paths.SAMPLE / "items.parquet")
    session.rows(render("store/drop_sample_items", sample=sample))
    return int(session.value("SELECT count(*) FROM items"))


def add_titles(session: Session, events: Sql, columns: tuple[str, ...]) -> int:
    """Give titles from a log to the items that have none, and count them."""
    return int(session.value(render("store/add_titles", events=events, columns=columns)))
