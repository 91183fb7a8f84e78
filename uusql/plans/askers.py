"""Whom and what a question is about. Their ids come in slots, so one plan serves any of them."""

from uusql.graph.narrowing import Narrowed, Wanted
from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation, slot, table
from uusql.graph.steps import Graph

ASKED = table("asked", slot("asked"))
"""One row is a user: `position`, `shown_user` and the stored `user_id`. For predictions one row is
a pair, which also has `shown_item` and `item_id`."""
USERS = Wanted(slot("users"))
ITEMS = Wanted(slot("items"))
NOBODY = Wanted(Sql(""))
"""Whatever is narrowed to this folds away in planning."""


def narrowed_to(graph: Graph, wanted: Wanted, users: Relation, *, new_events: bool) -> Narrowed:
    """With `new_events`, the one user has those of the slot `events` on top of any stored."""
    narrowed = Narrowed(graph, {"user_id": wanted}, {"known_users": users})
    if not new_events:
        return narrowed
    stored = narrowed.own("all_events")
    events = graph.template("asked/with_session", stored=stored, events=slot("events"))
    given = {**narrowed.given, "all_events": events.like(stored)}
    return Narrowed(graph, narrowed.wanted, given, new_events=True)


def narrowed_to_nobody(graph: Graph, users: Relation | None = None) -> Narrowed:
    """For a user without a history."""
    users = users or graph.template("asked/nobody")
    return Narrowed(graph, {"user_id": NOBODY}, {"known_users": users})
