"""What a database says about itself, kept as names and values in the table `uusql_meta`."""

import json
from dataclasses import dataclass, field
from typing import Any

from uusql.core.errors import UusqlError
from uusql.core.facts import Facts
from uusql.engines.session import Session
from uusql.graph.quoting import literal
from uusql.settings import Settings, resolve
from uusql.version import __version__

FORMAT = 1


@dataclass(frozen=True)
class Meta:
    facts: Facts
    has_ratings: bool = True
    """False for implicit feedback."""
    stored_settings: dict[str, Any] = field(default_factory=dict)
    checksum: str = ""
    """Of the pairs in `ratings`, when a command last left one row a pair."""
    views_by: str = ""
    """The version of uusql that wrote the views and macros."""

    def settings(self, **options: Any) -> Settings:
        return resolve(self.stored_settings, options, has_ratings=self.has_ratings)


def read_meta(session: Session, label: str) -> Meta | None:
    """None for a DuckDB file that uusql has not loaded ratings into."""
    try:
        entries = dict(session.rows("SELECT name, value FROM uusql.main.uusql_meta"))
    except UusqlError as error:
        if "does not exist" in str(error):
            return None
        raise
    if entries.get("format") != str(FORMAT):
        raise UusqlError(
            f"{label} has format {entries.get('format')}, and uusql {__version__} reads format "
            f"{FORMAT}; upgrade uusql to open it"
        )
    session.rows("SELECT user_id, item_id FROM uusql.main.ratings LIMIT 0")
    text_users, text_items = (str(column[1]) == "VARCHAR" for column in session.cursor.description)
    scale = json.loads(entries["scale"])
    return Meta(
        Facts(text_users, text_items, tuple(scale) if scale else None),
        has_ratings=entries["feedback"] == "ratings",
        stored_settings=json.loads(entries["settings"]),
        checksum=entries["checksum"],
        views_by=entries["views_by"],
    )


def write_meta(session: Session, meta: Meta) -> None:
    entries = {
        "format": str(FORMAT),
        "feedback": "ratings" if meta.has_ratings else "implicit",
        "scale": json.dumps(meta.facts.scale),
        "settings": json.dumps(meta.stored_settings),
        "checksum": meta.checksum,
        "views_by": meta.views_by,
    }
    rows = ", ".join(f"({literal(name)}, {literal(value)})" for name, value in entries.items())
    session.rows(f"DELETE FROM uusql_meta; INSERT INTO uusql_meta VALUES {rows}")
