"""Joins a relation and all that it reads into one query."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from textwrap import indent

from uusql.graph.quoting import Sql, identifier
from uusql.graph.relation import Relation, filled

Tables = Callable[[Relation], str | None]
"""What stands after FROM for a relation that exists already, or None for one that does not
or that is a table by its own text."""


def compose(
    root: Relation, tables: Tables = lambda _: None, *, dialect: str = "duckdb", prefix: str = ""
) -> Sql:
    """A prefix keeps the names of the CTEs from hiding tables that a user's SQL names."""
    names: dict[str, str] = {}
    readers: Counter[Relation] = Counter()
    ctes: dict[str, Relation] = {}

    def visit(relation: Relation) -> None:
        readers[relation] += 1
        if relation.digest in names:
            return
        if found := tables(relation) or (relation.is_table and relation.text):
            names[relation.digest] = found
            return
        visit_reads(relation)
        if relation.is_one_line:
            names[relation.digest] = f"({_body(relation, names)})"
            return
        name = prefix + relation.name
        while name in ctes or name in names.values():
            name += "_again"
        names[relation.digest], ctes[name] = name, relation

    def visit_reads(relation: Relation) -> None:
        for each in relation.reads:
            visit(each)

    if root.is_table:
        return Sql(f"SELECT * FROM {root.text}")
    visit_reads(root)
    definitions = []
    for name, relation in ctes.items():
        # Held in memory, a large step would also be closed to the filters of its readers.
        large = not (relation.is_narrow or relation.is_summary)
        again = " NOT MATERIALIZED" * (large and readers[relation] > 1 and dialect == "duckdb")
        body = _body(relation, names)
        definitions.append(f"{name} AS{again} (\n{body if prefix else indent(body, '    ')}\n)")
    return _with(definitions, _body(root, names))


def _body(relation: Relation, names: Mapping[str, str]) -> Sql:
    aliases = [
        f"{identifier(alias)} AS NOT MATERIALIZED (SELECT * FROM {names[each.digest]})"
        for alias, each in zip(relation.aliases, relation.reads, strict=False)
        if alias != names[each.digest]
    ]
    body = filled(relation.text, names, partly=True)
    return Sql(f"WITH {', '.join(aliases)}\nSELECT * FROM (\n{body}\n)") if aliases else body


def _with(definitions: list[str], body: Sql) -> Sql:
    if not definitions:
        return body
    ctes = "WITH " + ", ".join(definitions)
    if own := re.match(r"((?:--.*\n)*)WITH ", body):
        return Sql(f"{ctes},\n{own[1]}{body[own.end() :]}")
    return Sql(f"{ctes}\n{body}")
