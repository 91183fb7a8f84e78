"""The single queries that answer a question. Commands, macros and --show-sql share them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from uusql.graph.quoting import Sql
from uusql.templating.graph import Graph, Step
from uusql.templating.model import for_askers, for_items, for_pairs, only


@dataclass(frozen=True)
class Newcomer:
    """The ratings of someone who is not in the database."""

    items: tuple[str, ...]
    ratings: tuple[float, ...]


@dataclass(frozen=True)
class Filters:
    """Which items may appear in a list."""

    where: str | None = None
    min_ratings: int = 0
    allow: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self != Filters()

    def step(self) -> Step:
        return Step("asked/allowed_items", values=vars(self) | {"where": Sql(self.where or "")})


Askers = Sequence[object] | Newcomer
"""User ids as they are to be shown, or a newcomer."""


def everyone(kind: str) -> Step:
    source = "user_means" if kind == "user" else "item_popularity"
    return Step("asked/everyone", {"source": source}, {"id": Sql(f"{kind}_id")})


def asking(graph: Graph, askers: Askers) -> Graph:
    if isinstance(askers, Newcomer):
        rated = {"rated_items": askers.items, "rated_values": askers.ratings}
        return for_askers(graph, Step("asked/newcomer"), Step("asked/newcomer_ratings", {}, rated))
    return for_askers(graph, Step("asked/users", values={"users": askers}))


def needs_varied_ratings(graph: Graph) -> bool:
    """Whether a user whose ratings are all equal is similar to nobody."""
    values = graph.values
    centered = values["similarity"] == "cosine" and values["baseline"] in ("mean", "zscore")
    return values["model"] == "user" and (centered or values["similarity"] == "pearson")


def answer(graph: Graph, **extra_columns: bool) -> Step:
    """Predictions for the graph's `asked_pairs`."""
    columns = {"with_start": False, "with_position": False, "with_reason": False} | extra_columns
    return Step(
        "queries/predict", values=columns | {"needs_varied_ratings": needs_varied_ratings(graph)}
    )


def predict(graph: Graph, asker: Askers, items: object, *, with_reason: bool = False) -> Sql:
    graph = for_pairs(asking(graph, asker), Step("asked/items", values={"items": items}))
    return graph.using(answer=answer(graph, with_reason=with_reason)).query("answer")


def predict_pairs(graph: Graph, users: Sequence[object], items: Sequence[object]) -> Sql:
    pairs = Step("asked/listed_pairs", values={"users": users, "items": items})
    graph = for_pairs(asking(graph, list(dict.fromkeys(users))), pairs)
    return graph.using(answer=answer(graph)).query("answer")


def recommend(
    graph: Graph, askers: Askers | None, n: object, filters: Filters | None = None
) -> Sql:
    """For some users or, without any, for all."""
    graph = graph.using(users=everyone("user")) if askers is None else asking(graph, askers)
    if filters:
        graph = for_items(graph, filters.step())
    return graph.query("queries/recommend", n=n, coded=False)


def explain(graph: Graph, asker: Askers, item: object) -> Sql:
    values = graph.values
    graph = for_pairs(asking(graph, asker), Step("asked/items", values={"items": [item]}))
    hybrid = values["model"] == "hybrid"
    steps = ("neighbors", "offsets", "neighborhood_scores", "raw_similarities")
    sides = {}
    for kind, prefix in (("user", ""), ("item", "swapped_")):
        if hybrid or values["model"] == kind:
            share = values[f"{kind}_weight"] if hybrid else 1.0
            sides[f"{kind}_contributions"] = Step(
                "queries/contributions",
                {name: prefix + name for name in steps},
                {"kind": kind, "share": share},
            )
    biased = values["model"] == "bias" or values["baseline"] == "bias" or values["has_fallback"]
    graph = graph.using(**sides, answer=answer(graph, with_start=True, with_reason=True))
    return graph.query("queries/explain", sides=list(sides), uses_biases=biased)


def similar(graph: Graph, kind: str, ids: Sequence[object], n: int, *, basket: bool) -> Sql:
    prefix = "swapped_" if kind == "item" else ""
    role: dict[str, Any] = {"text_users": graph.values[f"text_{kind}s"]}
    graph = graph.using(
        users=Step("asked/users", values={"users": ids, **role}),
        **{f"{prefix}own_centered_ratings": only(f"{prefix}centered_ratings", "user_id", "users")},
        similar=Step("queries/similar", {"user_similarities": f"{prefix}user_similarities"}, role),
    )
    return graph.query("similar", kind=kind, id_column=Sql(f"{kind}_id"), n=n, basket=basket)
