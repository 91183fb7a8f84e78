"""The plan that fits a family's stored step, in passes over blocks of items."""

from dataclasses import replace
from typing import Any

from uusql.core.shape import Shape
from uusql.graph.narrowing import Narrowed, Wanted
from uusql.graph.relation import Blocks, Relation, slot
from uusql.graph.steps import Graph
from uusql.models.settings import Settings
from uusql.plans.batches import MOST_SUBJECTS, block_of, dense_block, most_in_block
from uusql.plans.codes import Coded, codes_for, on_codes
from uusql.plans.leaders import leaders


def fitted_in_blocks(graph: Graph, settings: Settings, shape: Shape) -> Relation:
    family = settings.family
    codes = codes_for(graph, settings)
    narrowed = Narrowed(graph)
    if codes:
        narrowed = Coded(on_codes(graph), codes=codes, stored=narrowed)
    popularity = narrowed.whole("item_popularity")
    # Arrays call for small blocks, which must still be worth a scan of the ratings each.
    in_dense_block = dense_block(shape.items) * shape.item_meetings / shape.items
    meet_densely = bool(codes) and shape.meet_densely("item") and in_dense_block > shape.ratings

    for each in family.passes(settings):
        if each.is_large and not graph.traits.stores_freely:
            continue
        values: dict[str, Any] = {
            "items": popularity,
            "popularity": popularity,
            "codes": codes and codes.items,
        }
        values |= {"per_rating": shape.meetings("item"), "most": each.most_rows or shape.items}
        subjects = graph.template("plans/item_subjects", **values)
        block = {each.column: Wanted(block_of(graph, subjects), "item_id", slot("ids"))}
        in_block = narrowed.wanting(**block)
        for step, best in each.leaders.items():
            if graph.traits.has_heaps and graph.is_stock_between(each.step, family.fitted):
                rows = in_block.own(step)
                rows = leaders(graph, rows, each.column, best).like(rows)
                in_block = in_block.giving(**{step: rows})
        rows = in_block.own(each.step)
        if each.step == family.fitted and codes:
            rows = codes.decoded(rows, rows.columns[2:]).like(rows)
        if each.read_by:
            rows = graph.template("plans/clustered", rows=rows, column=each.read_by).like(rows)
        is_dense = meet_densely and not each.most_rows
        most = most_in_block(graph, dense_block(shape.items) if is_dense else MOST_SUBJECTS)
        rows = rows.but(name=each.step, dense=is_dense, passing=each.step != family.fitted)
        rows = rows.in_blocks(Blocks(subjects, each.label, most, shape.ratings))
        narrowed = replace(narrowed, made={**narrowed.made, each.step: rows})
    return narrowed.made[family.fitted]
