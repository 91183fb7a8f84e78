"""Joins templates that refer to each other by `ref('name')` into one query."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial
from textwrap import indent
from typing import Any

from uusql.graph.quoting import Sql
from uusql.graph.render import render


@dataclass(frozen=True)
class Step:
    """A template, with the steps that it reads under other names, and values of its own."""

    template: str
    inputs: Mapping[str, str] = field(default_factory=dict)
    values: Mapping[str, Any] = field(default_factory=dict)
    inline: bool = False
    """As large as the ratings, so better computed twice than held in memory."""


@dataclass(frozen=True)
class Alias:
    target: str


Node = Step | Alias | Sql
"""How a name is answered: by a template, by another name, or by a relation that exists."""


@dataclass(frozen=True)
class Graph:
    nodes: Mapping[str, Node]
    values: Mapping[str, Any]
    dialect: str = "duckdb"
    stored: Mapping[str, Callable[[], Sql]] = field(default_factory=dict)
    """Steps that are read from a table, which is made when a query first needs it."""
    inline: bool = False
    """Keep every CTE open to a filter from outside, as a view needs."""

    def using(self, **nodes: Node) -> "Graph":
        """The same graph, with some names answered differently."""
        stored = {name: table for name, table in self.stored.items() if name not in nodes}
        return replace(self, nodes={**self.nodes, **nodes}, stored=stored)

    def storing(self, store: Callable[[str, Sql], Sql], *names: str) -> "Graph":
        """The same graph, with these steps kept by `store`, which returns a table for a query."""
        tables = dict(self.stored)
        graph = replace(self, stored=tables)
        for name in names:
            tables[name] = cache(partial(_store, store, graph, name))
        return graph

    def reading(self, *tables: str) -> "Graph":
        """The same graph, with these steps read from tables or views of the same name."""
        return self.using(**{name: Sql(name) for name in tables})

    def query(self, name: str, /, **values: Any) -> Sql:
        """The query for a step, or for a template by its path, with what it reads as CTEs."""
        builder = _Builder(self)
        node = self.nodes.get(name) or Step(name)
        if isinstance(node, Step):
            body = builder.body(Step(node.template, node.inputs, {**node.values, **values}))
        else:
            body = Sql(f"SELECT * FROM {builder.relation(name)}")
        if not builder.ctes:
            return body
        ctes = "WITH " + ",\n\n".join(builder.ctes.values())
        body_ctes = re.match(r"((?:--.*\n)*)WITH ", body)
        if body_ctes:
            return Sql(f"{ctes},\n\n{body_ctes[1]}{body[body_ctes.end() :]}")
        return Sql(f"{ctes}\n\n{body}")


def _store(store: Callable[[str, Sql], Sql], graph: Graph, name: str) -> Sql:
    return store(name, graph.query(name))


def copies(
    nodes: Mapping[str, Node],
    prefix: str,
    names: Iterable[str],
    inputs: Mapping[str, str],
    **values: Any,
) -> dict[str, Node]:
    """The named steps again under a prefix, reading each other and the given inputs."""
    renamed = {name: prefix + name for name in names}
    reads = {**renamed, **inputs}
    copied: dict[str, Node] = {}
    for name, new_name in renamed.items():
        node = nodes[name]
        if isinstance(node, Alias):
            copied[new_name] = Alias(reads.get(node.target, node.target))
        elif isinstance(node, Step):
            own = {key: reads.get(target, target) for key, target in node.inputs.items()}
            copied[new_name] = Step(
                node.template, reads | own, {**node.values, **values}, node.inline
            )
    return copied


class _Builder:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.ctes: dict[str, str] = {}

    def relation(self, name: str) -> Sql:
        if name in self.graph.stored:
            return self.graph.stored[name]()
        node = self.graph.nodes[name]
        if isinstance(node, Alias):
            return self.relation(node.target)
        if not isinstance(node, Step):
            return node
        if name not in self.ctes:
            inline = (self.graph.inline or node.inline) and self.graph.dialect == "duckdb"
            body = indent(self.body(node), "    ")
            self.ctes[name] = f"{name} AS {'NOT MATERIALIZED ' if inline else ''}(\n{body}\n)"
        return Sql(name)

    def body(self, step: Step) -> Sql:
        def ref(name: str) -> Sql:
            return self.relation(step.inputs.get(name, name))

        def baselines(pairs: Sql, kind: str = self.graph.values["baseline"]) -> Sql:
            inner = Step(f"model/baselines/{kind}", step.inputs, {"pairs": pairs})
            return Sql(f"(\n{indent(self.body(inner), '    ')}\n)")

        values = {**self.graph.values, **step.values, "ref": ref, "baselines": baselines}
        return render(step.template, self.graph.dialect, **values)
