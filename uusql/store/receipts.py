"""The keys under which callers have added events, so that a retry adds nothing.

Each function runs in the transaction that adds the events. Keys and events are kept as hashes.
"""

import hashlib
from collections.abc import Collection, Mapping

from uusql.engines.session import Session
from uusql.graph.quoting import listed
from uusql.graph.render import render

MOST_KEPT = 1_000_000


def hashed(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest())


def prepare(session: Session) -> None:
    session.rows(render("store/create_receipts"))


def find(session: Session, keys: Collection[int]) -> dict[int, int]:
    """What was stored under those of the keys that have been used."""
    typed = ", ".join(f"{key}::UBIGINT" for key in keys)
    return dict(session.rows(f"FROM uusql_receipts WHERE key_hash IN ({typed})"))


def add(session: Session, receipts: Mapping[int, int]) -> None:
    session.rows(f"INSERT INTO uusql_receipts VALUES {', '.join(map(listed, receipts.items()))}")


def forget_oldest(session: Session) -> None:
    newest = "SELECT max(rowid) FROM uusql_receipts"
    session.rows(f"DELETE FROM uusql_receipts WHERE rowid <= ({newest}) - {MOST_KEPT}")
