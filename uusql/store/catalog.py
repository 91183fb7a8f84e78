"""The views and macros that make the file a recommender in the stock DuckDB shell."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

from uusql.core.facts import RATING_COLUMNS
from uusql.engines.session import Session
from uusql.graph.compose import compose
from uusql.graph.quoting import Sql, literal
from uusql.graph.relation import Relation, table
from uusql.graph.render import render
from uusql.graph.steps import Graph
from uusql.models.settings import Settings
from uusql.models.wiring import model_graph
from uusql.plans.macros import MACROS, macros
from uusql.store.formulas import (
    MARK,
    RELEASED_VIEWS,
    own_view_hashes,
    read_formulas,
    replacements,
    users_relations,
)
from uusql.store.meta import Meta

TABLES = ("ratings", "items", "uusql_meta", "uusql_history", "uusql_receipts")


def users_names(session: Session, relations: Collection[str] = TABLES + RELEASED_VIEWS) -> set[str]:
    """The names that uusql wants, but that the user's own tables, views or macros have."""
    sql = render("store/users_names", relations=list(relations), macros=MACROS, mark=MARK)
    return {name for (name,) in session.rows(sql)}


def stored_graph(meta: Meta) -> Graph:
    """The stored model, on the tables as the shell names them."""
    settings = meta.settings()
    tables = {
        "ratings": table("ratings", "ratings", columns=RATING_COLUMNS),
        "items": table("items", "items"),
    }
    if meta.has_weights_for(settings):
        tables[settings.family.fitted] = table(settings.family.fitted, settings.family.fitted)
    return model_graph(settings, meta.facts, tables)


def install(session: Session, meta: Meta, *, is_new: bool, also: Collection[str] = ()) -> Meta:
    """Write the macros, and views of the steps that lists or `also` need. The user's stay."""
    graph, settings = stored_graph(meta), meta.settings()
    relations = {} if is_new else users_relations(session)
    queries = replacements(session, relations, graph, meta.views)
    formulas = read_formulas(session, queries, relations, graph)
    # A step whose name the user has for something else is written out wherever it is read.
    foreign = set(relations) - set(queries) | ({meta.weights["table"]} if meta.weights else set())

    roots = [*also, *(name for each in formulas.values() for name in each.reads), *RELEASED_VIEWS]
    roots += ["bought_together"] * ("order_id" in meta.facts.event_columns)
    seen: set[Relation] = set()
    steps = [each for name in roots if name in graph.steps for each in graph.whole(name).walk(seen)]
    views = {each.name: each for each in steps if not each.is_table and each.name not in foreign}

    stock = {name: each for name, each in views.items() if name not in queries}
    gone = [name for name in meta.views if name not in (*views, *foreign, *queries)]
    statements = [f"DROP VIEW IF EXISTS {name}" for name in gone]
    statements += [f"DROP MACRO TABLE IF EXISTS uusql_{name}" for name in gone]
    forward: set[str] = set()
    definitions = {name: _definition(step, views, forward, meta) for name, step in stock.items()}
    for name in views:
        if name in stock:
            definition = f" AS {definitions[name]}"
            statements += _created("VIEW", f"uusql.main.{name}", definition, stock[name].about)
        # Later views bind to this empty table in its place, and not to the whole chain behind it.
        statements.append(f"CREATE TEMP TABLE {name} AS FROM uusql.main.{name} LIMIT 0")
        if name in forward:
            session.rows(";\n".join(statements))
            session.rows(f"FROM {name}")
            columns = [(column, str(kind)) for column, kind, *_ in session.cursor.description]
            statements = [render("store/step_macro", name=name, columns=columns)]

    taken = set() if is_new else users_names(session, ())
    statements += _macro_statements(graph, settings, views, taken)
    session.rows(";\n".join([*statements, *(f"DROP TABLE temp.{name}" for name in views)]))
    hashes = own_view_hashes(session)
    return replace(meta, views=tuple(dict.fromkeys([*views, *queries])), view_hashes=hashes)


def retype_weights(session: Session, meta: Meta) -> None:
    """Give the stored weights the type that the items' ids now have."""
    kind = "VARCHAR" if meta.facts.text_items else "BIGINT"
    if meta.weights:
        for column in ("item_id", "neighbor_id"):
            session.rows(f"ALTER TABLE {meta.weights['table']} ALTER {column} TYPE {kind}")


def _macro_statements(
    graph: Graph, settings: Settings, views: Collection[str], taken: Collection[str]
) -> Iterator[str]:
    names = (*views, *graph.tables)
    on_views = {name: table(name, render("store/view_in_macro", name=name)) for name in names}
    for name, parameters, query in macros(replace(graph, tables=on_views), settings):
        if name not in taken:
            body = compose(query).replace("this_macro", name)
            yield from _created("MACRO TABLE", name, f"({parameters}) AS TABLE {body}", query.about)


def _definition(
    step: Relation, views: Mapping[str, Relation], forward: set[str], meta: Meta
) -> Sql:
    if step.name == "current_ratings":
        return render("store/current_ratings_view", facts=meta.facts)

    def view(read: Relation) -> str | None:
        if read.name not in views:
            return None
        if read.name < step.name:
            return read.name
        # EXPORT DATABASE writes views in the order of their names. See sql/store/step_macro.sql.
        forward.add(read.name)
        return f"uusql_{read.name}()"

    return compose(step, view)


def _created(kind: str, name: str, definition: str, comment: str) -> list[str]:
    return [
        f"CREATE OR REPLACE {kind.split()[0]} {name}{definition}\n",
        f"COMMENT ON {kind} {name} IS {literal(MARK + comment)}",
    ]
