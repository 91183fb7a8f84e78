"""The shape of the tables that hold the data, which plain SQL or an older format may have left
other than uusql needs it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from uusql.core.errors import UusqlError
from uusql.core.facts import RATING_COLUMNS, Facts
from uusql.engines.session import Session
from uusql.graph.quoting import literal
from uusql.graph.render import render

COMMENTS = {
    "ratings": "uusql: One row is a rating or an event; a null rating takes back. Times are UTC.",
    "items": "uusql: One row is an item, with its title.",
    "uusql_history": "uusql: One row is a rating that a later one superseded.",
}
_EVENT_TYPES = {"quantity": "DOUBLE", "order_id": "VARCHAR", "event": "VARCHAR"}


class Column(NamedTuple):
    type: str
    is_nullable: bool
    has_default: bool

    @property
    def is_text(self) -> bool:
        return not re.fullmatch(r"U?(TINYINT|SMALLINT|INTEGER)|BIGINT", self.type)


Shape = dict[str, dict[str, Column]]


def text_ids(session: Session) -> tuple[bool, bool]:
    """Whether the table's user ids, and its item ids, are text."""
    return _text_ids(_shape(session))


def fault(session: Session, facts: Facts, label: str, *, exact: bool) -> UusqlError | None:
    """What keeps the tables from giving right answers. Format 1 has no `exact` shape on record."""
    shape = _shape(session)
    if beyond_repair := _beyond_repair(shape, label):
        return beyond_repair
    items = shape.get("items", {})
    fits = (
        _found_facts(shape, facts) == facts
        and "title" in items
        and items["item_id"].is_text == facts.text_items
        and ("uusql_history" in shape or not facts.has_ratings)
    )
    return UusqlError("altered_tables", db=label) if exact and not fits else None


def is_in_shape(session: Session, facts: Facts) -> bool:
    shape = _shape(session)
    return not any(_alterations(shape, facts).values())


def create(session: Session, facts: Facts) -> None:
    """An empty `ratings` without a past. The items stay."""
    session.rows(render("store/create_tables", facts=facts))
    reshape(session, facts)


def repair(session: Session, facts: Facts, label: str) -> Facts:
    """Put the tables in shape. Ids keep the kind of type that the user has given them."""
    shape = _shape(session)
    if beyond_repair := _beyond_repair(shape, label):
        raise beyond_repair
    found = _found_facts(shape, facts)
    found = replace(found, text_items=found.text_items or items_need_text(session))
    reshape(session, found)
    return found


def reshape(session: Session, facts: Facts) -> None:
    """Give the tables the columns, types and defaults that `facts` calls for."""
    for table, statements in _alterations(_shape(session), facts).items():
        if statements:
            with indexes_kept(session, table) as has_indexes:
                if has_indexes:
                    _rebuild(session, table)
                session.rows(";\n".join(statements))
                comment(session, table)


def comment(session: Session, table: str) -> None:
    session.rows(f"COMMENT ON TABLE {table} IS {literal(COMMENTS[table])}")


def has_titles(session: Session) -> bool:
    return {"item_id", "title"} <= _shape(session).get("items", {}).keys()


def items_need_text(session: Session) -> bool:
    """Whether some id in `items` is not an integer."""
    ids = _shape(session).get("items", {}).get("item_id")
    return bool(ids and ids.is_text and session.value(render("store/text_item_ids")))


@contextmanager
def indexes_kept(session: Session, table: str) -> Iterator[bool]:
    """For replacing a table, which would drop the user's indexes. Yields whether it has any."""
    indexes = session.rows(render("store/indexes", table=table))
    yield bool(indexes)
    for name, definition in indexes:
        try:
            session.rows(definition)
        except UusqlError as error:
            raise UusqlError("index_in_the_way", index=name, table=table, cause=error) from error


def _rebuild(session: Session, table: str) -> None:
    """DuckDB alters no table with an index, not even once the transaction has dropped that."""
    definition = session.value(
        "SELECT sql FROM duckdb_tables() WHERE database_name = 'uusql' AND schema_name = 'main' "
        f"AND lower(table_name) = {literal(table)}"
    )
    session.temporary("rebuilt", f"FROM {table} ORDER BY rowid")
    session.rows(f"DROP TABLE {table}; {definition} INSERT INTO {table} FROM rebuilt")


def _shape(session: Session) -> Shape:
    shape: Shape = {}
    for table, column, *details in session.rows(render("store/columns")):
        shape.setdefault(table, {})[column] = Column(*details)
    return shape


def _text_ids(shape: Shape) -> tuple[bool, bool]:
    texts = {name for name, column in shape.get("ratings", {}).items() if column.is_text}
    return "user_id" in texts, "item_id" in texts


def _found_facts(shape: Shape, facts: Facts) -> Facts:
    text_users, text_items = _text_ids(shape)
    columns = tuple(name for name in facts.event_columns if name in shape["ratings"])
    return replace(facts, text_users=text_users, text_items=text_items, event_columns=columns)


def _beyond_repair(shape: Shape, label: str) -> UusqlError | None:
    if lacking := [name for name in RATING_COLUMNS if name not in shape.get("ratings", {})]:
        return UusqlError("lost_columns", db=label, table="ratings", columns=lacking)
    if "items" in shape and "item_id" not in shape["items"]:
        return UusqlError("lost_columns", db=label, table="items", columns=["item_id"])
    if "rowid" in shape["ratings"]:
        return UusqlError("rowid_column", db=label)
    return None


def _alterations(shape: Shape, facts: Facts) -> dict[str, list[str]]:
    user, item = ("VARCHAR" if text else "BIGINT" for text in (facts.text_users, facts.text_items))
    rating = dict(zip(RATING_COLUMNS, (user, item, "DOUBLE", "TIMESTAMP"), strict=True))
    wanted = {
        "ratings": rating | {name: _EVENT_TYPES[name] for name in facts.event_columns},
        "items": {"item_id": item, "title": "VARCHAR"},
    }
    if facts.has_ratings:
        wanted["uusql_history"] = rating
    changes = {table: _typing(table, shape.get(table), types) for table, types in wanted.items()}

    ratings = shape.get("ratings", {})
    defaults = {"rated_at": "make_timestamp(epoch_us(now()))"}
    if not facts.has_ratings:
        defaults["rating"] = "1"
        if "user_id" in ratings and not ratings["user_id"].is_nullable:
            changes["ratings"].append("ALTER TABLE ratings ALTER user_id DROP NOT NULL")
    for name, default in defaults.items():
        if name in ratings and not ratings[name].has_default:
            changes["ratings"].append(f"ALTER TABLE ratings ALTER {name} SET DEFAULT {default}")
    return changes


def _typing(table: str, columns: dict[str, Column] | None, types: dict[str, str]) -> list[str]:
    if columns is None:
        return [f"CREATE TABLE {table} ({', '.join(map(' '.join, types.items()))})"]
    statements = []
    for name, kind in types.items():
        if name not in columns:
            statements.append(f"ALTER TABLE {table} ADD COLUMN {name} {kind}")
        elif columns[name].type != kind:
            # A plain cast would give a zoned time in the local zone.
            is_zoned = "ZONE" in columns[name].type
            using = f" USING make_timestamp(epoch_us({name}))" if is_zoned else ""
            statements.append(f"ALTER TABLE {table} ALTER {name} TYPE {kind}{using}")
    return statements
