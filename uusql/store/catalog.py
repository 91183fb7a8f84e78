"""The views and macros that make the file a recommender in the stock DuckDB shell."""

from collections.abc import Iterator
from dataclasses import replace

from uusql.engines.session import Session
from uusql.graph.quoting import Sql, literal
from uusql.graph.render import description, render
from uusql.store.meta import Meta
from uusql.templating import questions
from uusql.templating.graph import Graph
from uusql.templating.model import model

TABLES = ("ratings", "items", "uusql_meta", "uusql_history")
# Steps of the model that are views under their own names, each after those that it reads.
_STEPS = (
    "user_means",
    "item_popularity",
    "item_biases",
    "user_biases",
    "centered_ratings",
    "user_similarities",
)
_OUTPUTS = ("item_similarities", "neighbors", "predictions", "recommendations")
VIEWS = ("current_ratings", *_STEPS, *_OUTPUTS, "blended_recommendations")
MACROS = ("predict", "recommend", "explain_score")
# A comment that starts like this tells uusql's views and macros from the user's.
_MARK = "uusql: "


def users_names(session: Session) -> set[str]:
    """The names that uusql wants, but that the user's own tables, views or macros have."""
    sql = render("store/users_names", relations=TABLES + VIEWS, macros=MACROS, mark=_MARK)
    return {name for (name,) in session.rows(sql)}


def install(session: Session, meta: Meta, taken: set[str]) -> None:
    """Write the views and macros for the stored settings, except under names that are taken."""
    statements = []
    for kind, name, definition, comment in _definitions(meta, taken):
        if name not in taken:
            statements += [
                f"CREATE OR REPLACE {kind.split()[0]} {name}{definition}",
                f"COMMENT ON {kind} {name} IS {literal(_MARK + comment)}",
            ]
    session.rows(";\n".join(statements))


def _definitions(meta: Meta, taken: set[str]) -> Iterator[tuple[str, str, str, str]]:
    def view(name: str, query: Sql, comment: str) -> tuple[str, str, str, str]:
        return "VIEW", name, f" AS {query}\n", comment

    settings = meta.settings()
    graph = replace(model(settings, meta.facts), inline=True)
    events = "views/current_ratings"
    yield view("current_ratings", render(events, facts=meta.facts), description(events))

    made: list[str] = []
    for name in _STEPS:
        query = graph.reading(*made).query(name)
        yield view(name, query, description(f"model/{name}"))
        made += [] if name in taken else [name]
    for name in _OUTPUTS:
        query = graph.reading(*made).query(f"views/{name}")
        yield view(name, query, description(f"views/{name}"))
    blended = replace(model(replace(settings, blend=True), meta.facts), inline=True)
    query = blended.reading(*made).query("views/recommendations")
    yield view("blended_recommendations", query, description("model/blend"))

    for name, parameters, query, template in _macros(model(settings, meta.facts)):
        yield "MACRO TABLE", name, f"({parameters}) AS TABLE {query}\n", description(template)


def _macros(graph: Graph) -> Iterator[tuple[str, str, Sql, str]]:
    # A parameter would shadow a column of the same name, hence the prefix.
    user = [Sql("for_user")]
    predict = questions.predict(graph, user, Sql("for_items"))
    yield "predict", "for_user, for_items", predict, "queries/predict"
    recommend = questions.recommend(graph, user, Sql("n"))
    yield "recommend", "for_user, n := 10", recommend, "queries/recommend"
    explain = questions.explain(graph, user, Sql("for_item"))
    yield "explain_score", "for_user, for_item", explain, "queries/explain"
