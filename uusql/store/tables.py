"""Changes to the `ratings` and `items` tables. Each runs inside a database's transaction."""

from uusql.core import paths
from uusql.core.facts import Facts
from uusql.engines.session import Session
from uusql.graph.quoting import Sql, exact_path, identifier
from uusql.graph.render import render
from uusql.store.meta import Meta

_ITEMS_COMMENT = "COMMENT ON TABLE items IS 'uusql: One row is an item, with its title.'"


def checksum(session: Session) -> str:
    return str(session.value(render("store/checksum")))


def counting(*, tidy: bool) -> Sql:
    """The ratings that count. A table that is known to be tidy needs no search for repeats."""
    query = render("store/counting", tidy=tidy)
    return Sql(f"(\n{query}\n)")


def replace_ratings(session: Session, events: Sql, facts: Facts) -> int:
    """Returns how many events a later one superseded."""
    session.rows(f"{render('store/create_ratings', **vars(facts))}\n{_ITEMS_COMMENT}")
    session.rows(f"INSERT INTO ratings SELECT user_id, item_id, rating, rated_at FROM ({events})")
    return _drop_superseded(session, "ratings")


def replace_items(session: Session, query: Sql, *, keep_others: bool = False) -> None:
    new = {row[0].lower() for row in session.rows(f"DESCRIBE {query}")}
    kept = [
        identifier(row[0]) for row in session.rows("DESCRIBE items") if row[0].lower() not in new
    ]
    merged = render("store/new_items", query=query, keep_others=keep_others, kept=kept)
    session.temporary("new_items", merged)
    session.rows(f"CREATE OR REPLACE TABLE items AS SELECT * FROM new_items; {_ITEMS_COMMENT}")


def drop_sample_items(session: Session) -> None:
    session.rows(
        render("store/drop_sample_items", sample=exact_path(paths.SAMPLE / "items.parquet"))
    )


def items_need_text(session: Session) -> bool:
    """Whether some id in `items` is not an integer."""
    return bool(session.value(render("store/text_item_ids")))


def retype_ids(session: Session, facts: Facts) -> None:
    """Give the id columns the types that `facts` names."""
    columns = [("ratings", "user_id", facts.text_users)]
    columns += [(table, "item_id", facts.text_items) for table in ("ratings", "items")]
    for table, column, is_text in columns:
        wanted = "VARCHAR" if is_text else "BIGINT"
        if session.rows(f"DESCRIBE SELECT {column} FROM {table}")[0][1] != wanted:
            session.rows(f"ALTER TABLE {table} ALTER {column} TYPE {wanted}")


def tidy(session: Session, meta: Meta) -> None:
    """Drop the rows that plain SQL has superseded since the last command."""
    if checksum(session) != meta.checksum:
        _drop_superseded(session, "ratings")


def stage_incoming(session: Session, events: Sql) -> int:
    """Put events in the table `incoming`, one a pair, and return how many were superseded."""
    session.temporary("incoming", "SELECT user_id, item_id, rating, rated_at FROM ratings LIMIT 0")
    session.rows(f"INSERT INTO incoming SELECT user_id, item_id, rating, rated_at FROM ({events})")
    return _drop_superseded(session, "incoming")


def overlap(session: Session) -> tuple[int, int]:
    """How many incoming pairs are stored already, and how many of those with a date."""
    pairs, dated = session.rows(render("store/overlap"))[0]
    return pairs, dated


def merge_incoming(session: Session) -> int:
    """Returns how many incoming rows now count."""
    return int(session.value(render("store/merge")) + session.value(render("store/add_new")))


def _drop_superseded(session: Session, table: str) -> int:
    if not session.value(render("store/out_of_order", table=Sql(table))):
        return 0
    return int(session.value(render("store/drop_superseded", table=Sql(table))))
