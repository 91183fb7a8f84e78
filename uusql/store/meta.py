"""What a database says about itself, kept as names and values in the table `uusql_meta`."""

import json
from dataclasses import dataclass, field
from typing import Any

from uusql.core.errors import UusqlError
from uusql.core.facts import Facts
from uusql.engines.session import Session
from uusql.graph.quoting import literal
from uusql.models.settings import Settings, resolve
from uusql.store import tables
from uusql.version import __version__

FORMAT = 2


@dataclass(frozen=True)
class Meta:
    facts: Facts
    stored_settings: dict[str, Any] = field(default_factory=dict)
    checksum: str = ""
    """Of the pairs in a table of ratings, when a command last left one row a pair."""
    views_by: str = ""
    """The version of uusql that wrote the views and macros."""
    views: tuple[str, ...] = ()
    """The names of those views."""
    view_hashes: str = ""
    """Of those that uusql wrote, to tell them from the user's in a restored backup."""
    weights: dict[str, Any] | None = None
    """How the stored weights were fitted."""
    format: int = FORMAT

    def settings(self, **options: Any) -> Settings:
        return resolve(self.stored_settings, options, has_ratings=self.facts.has_ratings)

    def has_weights_for(self, settings: Settings) -> bool:
        return bool(self.weights and self.weights["table"] == settings.family.fitted)


def read_meta(session: Session, label: str) -> Meta | None:
    """None for a DuckDB file that uusql has not loaded ratings into."""
    try:
        entries = dict(session.rows("SELECT name, value FROM uusql.main.uusql_meta"))
    except UusqlError as error:
        if error.fields.get("kind") == "CatalogException":
            return None
        raise
    found = entries.get("format")
    if found not in ("1", str(FORMAT)):
        raise UusqlError("newer_format", db=label, found=found, version=__version__, known=FORMAT)
    text_ids = tables.text_ids(session) if found == "1" else json.loads(entries["text_ids"])
    scale = json.loads(entries["scale"])
    facts = Facts(
        text_users=text_ids[0],
        text_items=text_ids[1],
        scale=tuple(scale) if scale else None,
        has_ratings=entries["feedback"] == "ratings",
        event_columns=tuple(json.loads(entries.get("event_columns", "[]"))),
    )
    return Meta(
        facts,
        stored_settings=json.loads(entries["settings"]),
        checksum=entries["checksum"],
        views_by=entries["views_by"],
        views=tuple(json.loads(entries.get("views", "[]"))),
        view_hashes=entries.get("view_hashes", ""),
        weights=json.loads(entries.get("weights", "null")),
        format=int(found),
    )


def write_meta(session: Session, meta: Meta) -> None:
    facts = meta.facts
    entries = {
        "format": str(meta.format),
        "feedback": "ratings" if facts.has_ratings else "implicit",
        "text_ids": json.dumps([facts.text_users, facts.text_items]),
        "scale": json.dumps(facts.scale),
        "event_columns": json.dumps(facts.event_columns),
        "settings": json.dumps(meta.stored_settings),
        "checksum": meta.checksum,
        "views_by": meta.views_by,
        "views": json.dumps(meta.views),
        "view_hashes": meta.view_hashes,
        "weights": json.dumps(meta.weights),
    }
    rows = ", ".join(f"({literal(name)}, {literal(value)})" for name, value in entries.items())
    session.rows(f"DELETE FROM uusql_meta; INSERT INTO uusql_meta VALUES {rows}")
