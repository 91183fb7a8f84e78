"""The user's own formulas: views that stand in place of a step, and what they read."""

import hashlib
import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from uusql.core.errors import UsageError, UusqlError
from uusql.engines.session import Session
from uusql.graph.compose import compose
from uusql.graph.quoting import identifier, literal
from uusql.graph.render import render
from uusql.graph.steps import Formula, Graph

# A comment that starts like this tells uusql's views and macros from the user's.
MARK = "uusql: "
SOURCES = ("ratings", "items")
_DEFINITION = re.compile(r'CREATE VIEW (?:"(?:[^"]|"")*"|\S)+ (\(.*?\) )?AS (.*);\s*', re.DOTALL)
_STORED_STEP = re.compile(r"\buusql_(\w+)\(\)")
_NUMBER = re.compile(r"CAST\((-?\d+\.?\d*(?:e[+-]?\d+)?) AS DOUBLE\)|(-?\d+\.?\d*e[+-]?\d+)\b")
_READ_NOTHING = ("unnest", "range", "generate_series")


def users_relations(session: Session) -> dict[str, str | None]:
    """The user's views with their queries, and their tables with None."""
    found: dict[str, str | None] = {}
    for name, definition, is_marked, hashes in session.rows(render("store/relations", mark=MARK)):
        if is_marked or (definition and _hashed(definition) in hashes):
            continue
        parts = definition and _DEFINITION.fullmatch(definition)
        if parts and parts[1]:
            found[name] = f"SELECT * FROM ({parts[2]}) AS {identifier(name)} {parts[1]}"
        else:
            found[name] = parts[2] if parts else None
    return found


def own_view_hashes(session: Session) -> str:
    """IMPORT DATABASE restores no comments, so uusql also knows its views by these."""
    relations = session.rows(render("store/relations", mark=MARK))
    return " ".join(sorted(_hashed(sql) for _, sql, is_marked, _ in relations if is_marked and sql))


def _hashed(definition: str) -> str:
    # DuckDB spells numbers and types differently once the view has been stored.
    plain = _NUMBER.sub(lambda found: repr(float(found[1] or found[2])), definition)
    plain = re.sub(r'AS "?STRING"?\)', "AS VARCHAR)", plain)
    return hashlib.sha256(plain.encode()).hexdigest()[:12]


def replacements(
    session: Session, relations: Mapping[str, str | None], graph: Graph, installed: Collection[str]
) -> dict[str, str]:
    """The queries of those relations that took the place of a view which uusql had `installed`."""
    queries = {
        name: query or f"FROM uusql.main.{name}"
        for name, query in relations.items()
        if name in graph.steps
    }

    def is_meant(name: str) -> bool:
        if relations[name] and name in installed:
            return True
        if name not in (installed or RELEASED_VIEWS):
            return False
        # A table is meant as the step if it has a column of it. Format 1 kept no list of its
        # views, and let anything take their names, so there it must have them all.
        lacking = _lacking(graph, name, _columns(session, f"FROM {name}"))
        return len(lacking) < (len(graph.stock.whole(name).columns) if installed else 1)

    return {name: query for name, query in queries.items() if is_meant(name)}


RELEASED_VIEWS = (
    "current_ratings",
    "user_means",
    "item_popularity",
    "item_biases",
    "user_biases",
    "centered_ratings",
    "user_similarities",
    "item_similarities",
    "neighbors",
    "predictions",
    "recommendations",
    "blended_recommendations",
)
"""The views that every database has, whatever its model."""


def read_formulas(
    session: Session, queries: Mapping[str, str], relations: Mapping[str, str | None], graph: Graph
) -> dict[str, Formula]:
    """Checked formulas for some steps, with the user's views that they read."""
    formulas: dict[str, Formula] = {}

    def is_step(name: str) -> bool:
        return name in SOURCES or (
            name in graph.steps and (name in queries or name not in relations)
        )

    def add(name: str, query: str) -> None:
        query = _STORED_STEP.sub(r"\1", query.replace("\0", "")).strip()
        named, outside, query = _parsed(session, name, query)
        views = [each for each in named if not is_step(each) and relations.get(each)]
        views = [each for each in views if each not in graph.steps]
        reads = [each for each in named if is_step(each) or each in views]
        outside += [each for each in named if each not in reads]
        formulas[name] = Formula(query, tuple(reads), tuple(outside))
        for view in views:
            if view not in formulas:
                add(view, relations[view] or "")

    for name, query in queries.items():
        if name not in graph.steps:
            raise UsageError("no_such_step", name=name)
        add(name, query)
    graph = replace(graph, formulas=formulas)
    return formulas | {name: _checked(session, graph, name) for name in queries}


def _parsed(session: Session, name: str, query: str) -> tuple[list[str], list[str], str]:
    """The bare names that a query reads, what else it reads, and its text without a semicolon."""
    # A file may hold the whole statement, as it would be typed in the shell.
    query = re.sub(
        r"(?is)^((?:\s*--[^\n]*\n)*)\s*CREATE\s+(OR\s+REPLACE\s+)?VIEW\s+\S+\s+AS\b", r"\1", query
    )
    query = re.sub(r";(\s|;|--[^\n']*(\n|$))*$", "", query)
    tree = json.loads(session.value(f"SELECT json_serialize_sql({literal(query)})"))
    if tree["error"] or len(tree["statements"]) != 1:
        cause = tree.get("error_message", "").split("\n")[0] or "it is not one statement"
        raise UsageError("formula_not_a_select", name=name, cause=cause)
    named, outside, own = [], [], set()
    for node in _nodes(tree):
        own |= {each["key"].lower() for each in (node.get("cte_map") or {}).get("map", ())}
        if node.get("type") == "BASE_TABLE" and node.get("schema_name"):
            outside.append(f"{node['schema_name']}.{node['table_name']}")
        elif node.get("type") == "BASE_TABLE":
            named.append(node["table_name"].lower())
        elif node.get("type") == "TABLE_FUNCTION":
            outside += {node["function"].get("function_name", "")} - set(_READ_NOTHING)
    return [each for each in dict.fromkeys(named) if each not in own], outside, query


def _nodes(tree: Any) -> Iterator[dict[str, Any]]:
    if isinstance(tree, dict):
        yield tree
    for each in tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else ():
        yield from _nodes(each)


def _checked(session: Session, graph: Graph, name: str) -> Formula:
    try:
        (rows, *_) = graph.whole(name).reads
    except RecursionError:
        raise UsageError("formula_reads_itself", name=name) from None
    try:
        columns = _columns(session, compose(rows, prefix="uusql_"))
    except UusqlError as error:
        raise UsageError("formula_fails", name=name, cause=error) from error
    needed = graph.stock.whole(name).columns
    if lacking := _lacking(graph, name, columns):
        raise UsageError("formula_lacks", name=name, lacking=lacking, needed=needed)
    floats = tuple(each for each in needed if columns[each] in ("DOUBLE", "FLOAT"))
    return replace(graph.formulas[name], floats=floats)


def _columns(session: Session, query: str) -> dict[str, str]:
    return {name.lower(): kind for name, kind, *_ in session.rows(f"DESCRIBE {query}")}


def _lacking(graph: Graph, name: str, columns: Collection[str]) -> list[str]:
    return [each for each in graph.stock.whole(name).columns if each not in columns]
