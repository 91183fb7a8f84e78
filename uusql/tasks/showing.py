"""How an answer would be found: as one query for the shell, or as the stages of its plan."""

from collections.abc import Mapping
from dataclasses import replace

from uusql.core.result import Result
from uusql.graph.compose import compose
from uusql.graph.relation import Relation, filled, gaps, table
from uusql.graph.steps import Graph
from uusql.plans.stages import Stage
from uusql.tasks.checks import check_conditions
from uusql.tasks.request import Request


def shell_graph(request: Request) -> Graph:
    """The request's graph, on the tables and views as the shell names them."""
    dataset, s = request.dataset, request.settings
    check_conditions(dataset, s, request.filters)
    names = ["ratings", "items", "current_ratings"] + [s.family.fitted] * dataset.has_weights_for(s)
    tables = {name: table(name, name) for name in names}
    events = dataset.tables["all_events"]
    tables["all_events"] = events.but(text=events.text.replace("uusql.main.", ""))
    graph = dataset.unfitted_graph(s, request.filters)
    return replace(graph, tables=tables, values={**graph.values, "takes_back": True})


def sql(answer: Relation, slots: Mapping[str, str]) -> Result:
    return Result(["sql"], [(filled(compose(answer), slots) + ";",)])


def plan(last: Stage, slots: Mapping[str, str]) -> Result:
    """One row is a stage. In its SQL, a name in braces is filled in as the plan runs."""
    names: dict[str, str] = {}
    for stage in last.walk():
        name = "answer" if stage is last else stage.relation.name
        taken = sum(each.rstrip("0123456789").rstrip("_") == name for each in names.values())
        names[stage.key] = f"{name}_{taken + 1}" if taken else name
    rows = []
    for stage in last.walk():
        runs = f"in blocks of {names[stage.subjects.key]}" if stage.subjects else str(stage.scope)
        unfilled = {gap: f"{{{gap}}}" for gap in gaps(stage.sql)}
        reads = ", ".join(names[each.key] for each in stage.needs)
        query = filled(stage.sql, unfilled | dict(slots) | names)
        rows.append((names[stage.key], runs, reads, stage.relation.about, query))
    return Result(["stage", "runs", "reads", "about", "sql"], rows)
