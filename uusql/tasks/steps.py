"""Lists the model's steps, prints one, and stores or removes the user's own formula for one."""

from dataclasses import replace
from os import PathLike

from uusql.core.errors import UsageError, UusqlError
from uusql.core.result import Result
from uusql.engines.session import Session
from uusql.graph.compose import compose
from uusql.graph.quoting import Sql, listed
from uusql.graph.relation import Relation, filled
from uusql.graph.steps import Graph
from uusql.store import formulas
from uusql.store.catalog import install, stored_graph
from uusql.store.meta import Meta
from uusql.tasks.live import Live

# A formula for all pairs of users may be far too large to try in full.
_TRIED_IDS = 50


def overview(live: Live) -> Result:
    """The steps that lead to the stored model's lists, in order, and any other that is replaced."""
    with live.reading(stock=True), live.database.session() as session:
        meta = live.database.meta
        graph, replaced = stored_graph(meta), _replaced(session, meta)
    seen: set[Relation] = set()
    steps = [
        each for name in ("recommendations", *replaced) for each in graph.whole(name).walk(seen)
    ]
    rows = [
        (
            each.name,
            ", ".join(each.key or ()),
            ", ".join(each.columns),
            each.name in replaced,
            each.about,
        )
        for each in steps
        if each.name in graph.steps and each.name != "all_events"
    ]
    return Result(["step", "key", "columns", "replaced", "about"], rows)


def text(live: Live, name: str) -> str:
    """A step's query, as plain SQL that reads the steps before it by name."""
    with live.reading(stock=True), live.database.session() as session:
        meta = live.database.meta
        name = _known(meta, name)
        if query := _replaced(session, meta).get(name):
            return query
    step = stored_graph(replace(meta, weights=None)).whole(name)
    return filled(step.text, {each.digest: each.name for each in step.reads})


def store(live: Live, name: str, query: str | PathLike[str]) -> None:
    database = live.database
    database.need_views()
    with database.writing():
        name = _known(database.meta, name)
        with live.reading({name: query}) as dataset, database.session() as session:
            _try(session, dataset.unfitted_graph(database.meta.settings()), name)
            formula = dataset.formulas[name]
            is_taken = name in formulas.users_relations(session).keys() - _replaced(
                session, database.meta
            )
        if is_taken or name in ("all_events", (database.meta.weights or {}).get("table")):
            raise UsageError("step_name_taken", name=name)

        def change(session: Session, old: Meta | None) -> Meta:
            meta = old or database.meta
            # The views that it reads must exist first, and those that read it must bind again.
            meta = install(session, meta, is_new=False, also=formula.reads)
            session.rows(f"CREATE OR REPLACE VIEW {name} AS {formula.sql}\n")
            return install(session, replace(meta, views=(*meta.views, name)), is_new=False)

        database.change(change, ("other",))


def restore(live: Live, names: list[str]) -> list[str]:
    """Put the stock SQL back for some steps or, without names, for all. Returns those restored."""
    database = live.database
    database.need_views()
    restored: list[str] = []

    def change(session: Session, old: Meta | None) -> Meta:
        meta = old or database.meta
        replaced, relations = _replaced(session, meta), formulas.users_relations(session)
        restored.extend(
            name for name in [_known(meta, n) for n in names] or replaced if name in replaced
        )
        for name in restored:
            if relations[name] is None:
                raise UusqlError("step_is_a_table", name=name)
            session.rows(f"DROP VIEW {name}")
        return install(session, meta, is_new=False)

    database.change(change, ("other",))
    return restored


def _replaced(session: Session, meta: Meta) -> dict[str, str]:
    relations = formulas.users_relations(session)
    return formulas.replacements(session, relations, stored_graph(meta), meta.views)


def _known(meta: Meta, name: str) -> str:
    if (name := name.strip().lower()) not in stored_graph(meta).steps:
        raise UsageError("no_such_step", name=name)
    return name


def _try(session: Session, graph: Graph, name: str) -> None:
    """Run a formula, whose rows are checked as they pass. Any use checks the rest."""
    step = graph.whole(name)
    rows = compose(step, prefix="uusql_")
    if not step.is_small:
        column = step.columns[0]
        ratings = compose(graph.stock.whole("current_ratings"), prefix="uusql_")
        ids = session.rows(
            f"SELECT DISTINCT {column} FROM ({ratings}) ORDER BY 1 LIMIT {_TRIED_IDS}"
        )
        rows = Sql(f"FROM ({rows}) WHERE {column} IN {listed(each for (each,) in ids)}")
    session.rows(f"SELECT count(*) FROM ({rows})")
