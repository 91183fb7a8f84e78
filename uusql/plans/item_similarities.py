"""The similarities that the item side of some users' lists needs."""

from uusql.core.shape import Shape
from uusql.graph.narrowing import Narrowed, Narrowing, Wanted
from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation, slot
from uusql.models.family import Side
from uusql.plans.batches import Batch, with_all_norms
from uusql.plans.pruning import is_cut

# What a similarity costs to store and to scan, beside a row of the join that makes one.
_DEARER_TO_STORE, _CHEAPER_TO_SCAN = 4, 20
_USUAL_BLOCK = 2_000_000


def rows_to_compare(shape: Shape) -> float:
    """Of the join that compares one user's items with all others."""
    return shape.ratings / shape.users * shape.meetings("user") * shape.meetings("item")


def repays_comparing_all(shape: Shape, lists: int) -> bool:
    """Whether so many lists are cheaper from one table of all items' similarities."""
    for_an_item = shape.meetings("user") * shape.meetings("item")
    for_a_block = _USUAL_BLOCK * max(1, for_an_item / shape.items)
    table = min(shape.item_meetings, shape.items**2)
    for_all = shape.item_meetings / 2 + _DEARER_TO_STORE * table
    return lists * rows_to_compare(shape) > for_all / 2 and table < _CHEAPER_TO_SCAN * for_a_block


def to_own_items(narrowed: Narrowed, side: Side) -> Relation:
    """Only the askers' own items can be their neighbors."""
    return narrowed.own(side.steps["similarities"], _own_items(narrowed))


def _own_items(narrowed: Narrowed) -> Narrowing:
    return {"neighbor_id": Wanted(narrowed.template("plans/asked_items"), "item_id")}


def for_batch(batch: Batch, side: Side) -> Relation:
    """Every item's similarities to the askers' items, and perhaps to others."""
    graph, step = batch.graph, side.steps["similarities"]
    is_stock = not graph.rests_on(step) & set(graph.formulas)
    is_whole = bool(batch.codes) and is_stock and batch.compares_all
    if not (is_whole or graph.formulas or batch.shape.meet_densely("item")):
        return to_own_items(batch.in_block, side)

    # The stock measures are symmetric, and sum twice as fast for a block of their first column.
    whole = batch.in_request.whole("item_popularity")
    blocks, block = batch.item_blocks(whole if is_whole else batch.asked_items)
    wanted = {"item_id" if is_stock else "neighbor_id": block}
    if is_whole:
        so_far = graph.template(
            "plans/block", subjects=blocks.subjects, first=Sql("1"), last=slot("last")
        )
        wanted["neighbor_id"] = Wanted(so_far, "item_id")
    rows = with_all_norms(batch.in_request, side.name).own(step, wanted)
    near = graph.template("plans/near_enough", rows=rows, once=is_whole).like(rows)
    near = near.but(dense=batch.shape.meet_densely("item")).in_blocks(blocks)
    mirrored = graph.template("plans/mirrored", rows=near).like(rows)
    if not is_whole:
        return mirrored if is_stock else near
    both = graph.template("plans/pruning/both", parts=[near, mirrored]).like(rows)
    if is_cut(side, batch.shape, batch.settings.neighbors):
        return both
    return batch.in_block.only(both, _own_items(batch.in_block))
