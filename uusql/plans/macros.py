"""The macros: questions put to the stored views, so that they follow any that is replaced."""

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import partial

from uusql.graph.narrowing import Narrowed, Wanted
from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph
from uusql.models.settings import Settings
from uusql.plans.askers import NOBODY, narrowed_to_nobody
from uusql.plans.pairs import Pairs
from uusql.plans.similar import Similar

MACROS = ("predict", "recommend", "explain_score", "similar_items", "similar_users")


def macros(graph: Graph, settings: Settings) -> Iterator[tuple[str, str, Relation]]:
    """Each one's name, parameters and query. The graph has the views as its tables."""

    # A parameter would shadow a column of the same name, hence their prefix.
    def asked(side: str, ids: str) -> Wanted:
        values = {"side": side, "ids": Sql(ids), "is_list": ids == "for_items"}
        return Wanted(Sql(graph.template("asked/macro_ids", **values).text))

    def known(query: Relation, side: str, id: str, *, needed: bool = True) -> Relation:
        if not needed:
            return query
        values = {"rows": query, "side": side, "id": Sql(id), "about": Sql(query.about)}
        return graph.template("asked/macro_known", **values)

    user = asked("user", "for_user")
    users = graph.template("asked/macro_user")
    narrowed = Narrowed(graph, {"user_id": user})

    def with_rest(narrowed: Narrowed, step: str, rest: Callable[[Graph], Narrowed]) -> Narrowed:
        """No view has a user or an item without ratings, so their rows are made here."""
        if settings.needs_history:
            return narrowed
        parts = [narrowed.own(step), rest(_written_out(graph, ["known_users"])).own(step)]
        return narrowed.giving(**{step: graph.template("plans/pruning/both", parts=parts)})

    def for_user(query: Relation) -> Relation:
        return known(query, "user", "for_user", needed=settings.needs_history)

    pairs = Pairs(graph, settings)
    for name, parameter, items in (
        ("predict", "for_items", "for_items"),
        ("explain_score", "for_item", "[for_item]"),
    ):
        rows = graph.template("asked/macro_pairs", users=users, items=Sql(items))
        by_pair = narrowed.wanting(item_id=asked("item", parameter))
        unknown = by_pair.template("asked/macro_unknown_pairs", pairs=rows)
        wanted = {"user_id": user, "item_id": NOBODY}
        rest = partial(Narrowed, wanted=wanted, given={"user_item_pairs": unknown})
        by_pair = with_rest(by_pair, "predictions", rest)
        if name == "predict":
            query = pairs.predict(by_pair, rows)
        else:
            # Each view that is named is planned anew, with all before it. These steps share one.
            shared = _written_out(graph, settings.family.contributions(settings).values())
            score = {"predictions": by_pair.own("predictions")}
            query = pairs.explain(replace(by_pair, graph=shared).giving(**score), rows)
        yield name, f"for_user, {parameter}, db := NULL", for_user(query)

    values = {"users": users, "n": Sql("n"), "codes": None}
    stranger = partial(narrowed_to_nobody, users=graph.template("asked/macro_unknown", users=users))
    query = with_rest(narrowed, "recommendations", stranger).template("queries/recommend", **values)
    yield "recommend", "for_user, n := 10, db := NULL", for_user(query)

    for side in ("item", "user"):
        step = settings.family.similarities(settings, side) or f"{side}_similarities"
        query = Similar(graph, side, step, Sql("n")).direct(
            basket=False, ids=asked(side, f"for_{side}")
        )
        yield (
            f"similar_{side}s",
            f"for_{side}, n := 10, db := NULL",
            known(query, side, f"for_{side}"),
        )


def _written_out(graph: Graph, firsts: Collection[str]) -> Graph:
    """With the templates, in place of the views, of some steps and of all that rest on them."""
    bare = replace(graph, tables={name: graph.tables[name] for name in ("ratings", "items")})
    views = {
        name: view
        for name, view in graph.tables.items()
        if name not in graph.steps or bare.rests_on(name).isdisjoint(firsts)
    }
    return replace(graph, tables=views)
