"""Keeps the rows that reach the n-th highest value of their user or item."""

from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph
from uusql.models.family import Leaders


def leaders(
    graph: Graph, rows: Relation, id: str, best: Leaders, unit: Relation | None = None
) -> Relation:
    """`unit` is for values that are ratings."""
    template = "plans/leaders" if graph.traits.has_heaps else "plans/ranked_leaders"
    values = {"rows": rows, "id": Sql(id), "measure": Sql(best.measure), "n": best.n, "unit": unit}
    return graph.template(template, None, "leaders", **values)
