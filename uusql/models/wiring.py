"""The graph of all steps under given settings."""

import json
from collections.abc import Mapping

from uusql.core.facts import Facts
from uusql.graph.relation import Relation
from uusql.graph.steps import Formula, Graph, Step
from uusql.models import events, lists
from uusql.models.family import FAMILIES
from uusql.models.lists import Filters
from uusql.models.settings import Settings


def model_graph(
    settings: Settings,
    facts: Facts,
    tables: Mapping[str, Relation],
    formulas: Mapping[str, Formula] | None = None,
    filters: Filters | None = None,
    dialect: str = "duckdb",
    *,
    takes_back: bool = True,
) -> Graph:
    """`tables` has `ratings`, `items` and whatever steps are stored."""
    steps: dict[str, Step] = {"all_events": Step("shared/all_events")}
    steps |= events.steps(settings) | lists.steps(settings, filters or Filters())
    # A family may read any other's steps. Of two under one name, the chosen or the earlier wins.
    for family in (*reversed(FAMILIES.values()), settings.family):
        steps |= family.steps(settings)
    values = {
        **settings,
        **vars(facts),
        "facts": facts,
        "takes_back": takes_back,
        "k": settings.neighbors,
        "predicts": settings.predicts,
        "fills": settings.fallback != "none",
    }
    return Graph(steps, values, tables, formulas or {}, dialect)


def fit_signature(settings: Settings, graph: Graph | None = None) -> str:
    """What a fitted step depends on besides the data: some settings, and formulas before it."""
    family = settings.family
    before = graph.rests_on(family.fitted) if graph and graph.formulas and family.fitted else ()
    formulas = {
        name: graph.formulas[name].sql for name in before if graph and name in graph.formulas
    }
    values = {name: settings[name] for name in family.fitted_by}
    return json.dumps([family.name, values, formulas], sort_keys=True)
