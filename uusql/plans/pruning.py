"""Finds the candidates that a neighborhood's formulas need, and few others.

Choosing the k nearest raters costs far more than summing over them. So raters are fetched only
down to a cut in similarity, and for a top n only for the items whose ceiling gives them a chance.
On sparse data few pairs have more than k candidates, and nothing is cut.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from uusql.core.shape import Shape
from uusql.graph.narrowing import Narrowed
from uusql.graph.quoting import Sql
from uusql.graph.relation import BLOCK_SLOTS, Relation
from uusql.models.family import Side

# Two tiers down a cut holds twice the raters, so that few pairs need a second look.
_DEEPER = 2
_MOST_BANDS = 5
_MOST_IN_A_HEAP = 200


def is_cut(side: Side, shape: Shape, k: int) -> bool:
    return side.can_cut and shape.candidates(side.name) > k / 2


def with_few_sorted(narrowed: Narrowed, sides: Iterable[Side]) -> Narrowed:
    """For scores, which need to know who the neighbors are, but not in which order."""
    graph = narrowed.graph
    if not graph.traits.has_heaps or graph.values["k"] > _MOST_IN_A_HEAP:
        return narrowed
    for side in sides:
        candidates, neighbors = side.steps["candidates"], side.steps["neighbors"]
        barred = narrowed.template("plans/pruning/barred", rows=narrowed.own(candidates))
        tied = narrowed.template("plans/pruning/tied", barred=barred)
        values = {"barred": barred, "sorted": narrowed.giving(**{candidates: tied}).own(neighbors)}
        narrowed = narrowed.giving(
            **{neighbors: narrowed.template("plans/pruning/unranked", **values)}
        )
    return narrowed


@dataclass(frozen=True)
class Load:
    """What one user's candidates come to."""

    rows: float
    """Before any cut."""
    kept: float
    """At most, after the cuts."""
    pairs: int

    @property
    def bands(self) -> int:
        """Each costs a join to plan and an array to clear, so it must turn many rows away."""
        return min(_MOST_BANDS, max(1, int(math.log2(max(1, self.rows / self.kept)))))

    @property
    def is_dense(self) -> bool:
        return min(self.rows, self.kept) > 2 * (self.bands + 2) * self.pairs


@dataclass
class Cuts:
    """One side's candidates. `me` is what is compared, and `other` is what is voted on."""

    narrowed: Narrowed
    side: Side
    shape: Shape
    similarities: Relation
    mass: Relation
    """The `rating_count` of each possible neighbor."""
    most_codes: int
    """No code of the side is higher."""
    load: Load

    @cached_property
    def bounds(self) -> Relation:
        """An estimate and a ceiling for the offset of every pair that could have one."""
        if self.is_cut:
            bounds = self._make("bounds", near=self._near(0), cuts=self._cuts, peaks=self._peaks)
        else:
            bounds = self._make("uncut_bounds", votes=self._centered, reaches=self._reaches)
        return bounds.but(staged=True, dense=self.load.is_dense)

    def offsets(self, column: str) -> Relation:
        """The estimates, or the ceilings, in the shape of the step `offsets`."""
        return self._make("as_offsets", bounds=self.bounds, column=Sql(column))

    def for_bounded(self, pairs: Relation) -> Relation:
        """The k nearest candidates of some pairs, or all that they have, among a few more."""
        if not self.is_cut:
            values = {"pairs": pairs, "votes": self._centered, "reaches": self._reaches}
            return self._make("fetched_uncut", **values).but(staged=True)
        wanted = self._make("wanted_by_bounds", pairs=pairs, bounds=self.bounds)
        return self._completed(wanted, self._fetch(wanted))

    def for_pairs(self, pairs: Relation) -> Relation:
        """The same without bounds, which cost more than they save for a few pairs a user."""
        if not self.is_cut:
            return self._fetch(self._make("wanted_in_full", pairs=pairs)).but(staged=True)
        wanted = self._make("wanted_by_tier", pairs=pairs, peaks=self._peaks, deeper=_DEEPER)
        return self._completed(wanted, self._fetch(wanted))

    def for_all(self) -> Relation:
        """The same for every pair: quicker by way of the neighbors than of each item's raters."""
        wanted = self._make("wanted_where_cut", cuts=self._cuts, peaks=self._peaks, deeper=_DEEPER)
        return self._completed(wanted, self._near(_DEEPER))

    @property
    def is_cut(self) -> bool:
        return is_cut(self.side, self.shape, self.narrowed.graph.values["k"])

    def _completed(self, wanted: Relation, found: Relation) -> Relation:
        found = found.but(staged=True)
        short = self._make("short", wanted=wanted, found=found, cuts=self._cuts)
        return self._make("both", parts=[found, self._fetch(short)])

    def _fetch(self, wanted: Relation) -> Relation:
        values = {"wanted": wanted, "votes": self._centered, "reaches": self._reaches}
        if self._has_few_votes or self._has_many_votes:
            # In a table, the smaller side shows the planner its size.
            sought = self._make("sought", **values).but(staged=not self._has_few_votes)
            fetched = self._make("fetched_by_neighbors", **values, sought=sought)
        else:
            fetched = self._make("fetched_by_votes", **values)
        return fetched.but(name=f"{self.side.name}_fetched")

    @property
    def _has_many_votes(self) -> bool:
        """A pair with v votes has about k * count / v neighbors within its cut."""
        shape, k = self.shape, self.narrowed.graph.values["k"]
        votes = shape.ratings / (shape.items if self.side.name == "user" else shape.users)
        return self.is_cut and bool(votes**2 > 4 * k * shape.count(self.side.name))

    @property
    def _has_few_votes(self) -> bool:
        """Whether the votes are only those of a block's users."""
        return self.side.name == "item" and bool(self._centered.slots & BLOCK_SLOTS)

    def _near(self, deeper: int) -> Relation:
        values = {"votes": self._votes, "reaches": self._reaches, "deeper": deeper}
        if self._has_few_votes:
            return self._make("near_to_few", **values)
        low, top = self._tiers
        width = math.ceil((top + 1 - low) / self.load.bands)
        bands = [(first, min(first + width - 1, top)) for first in range(low, top + 1, width)]
        return self._make("near", **values, bands=bands)

    @cached_property
    def _tiers(self) -> tuple[int, int]:
        """The tier up to which all raters are neighbors, and the highest there is."""
        if not self.is_cut:
            return 0, 0
        most = self.shape.most_raters if self.side.name == "user" else self.shape.most_rated
        top = math.ceil(2 * math.log2(most))
        return min(math.floor(2 * math.log2(self.narrowed.graph.values["k"])), top), top

    @cached_property
    def _similar(self) -> Relation:
        buckets = min(128, max(16, self.shape.count(self.side.name) // 128))
        return self._in_block(
            self._make("similar", similarities=self.similarities, buckets=buckets)
        )

    def _in_block(self, rows: Relation) -> Relation:
        """Staged, unless the similarities are in a table already."""
        is_dense = self.shape.meet_densely(self.side.name)
        return rows.but(staged=True, dense=is_dense) if rows.slots & BLOCK_SLOTS else rows

    @cached_property
    def _depths(self) -> Relation:
        return self._make("depths", similar=self._similar, mass=self.mass).but(staged=True)

    @cached_property
    def _reaches(self) -> Relation:
        if not self.is_cut:
            return self._in_block(self._make("reaches_all", similarities=self.similarities))
        return self._make("reaches", similar=self._similar, depths=self._depths).but(staged=True)

    @cached_property
    def _cuts(self) -> Relation:
        return self._make("cuts", depths=self._depths).but(staged=True)

    @cached_property
    def _centered(self) -> Relation:
        asked = {name: ids for name, ids in self.narrowed.wanted.items() if name == self.side.other}
        votes = self.narrowed.own(self.side.steps["centered"], asked)
        if (
            votes.is_narrow
            or self.side.name == "item"
            or not self.narrowed.graph.traits.stores_freely
        ):
            return votes
        # The similarities looked them up by item, and a neighbor's are now looked up by user.
        by_user = self.narrowed.template("plans/clustered", rows=votes, column=self.side.me)
        return by_user.but(staged=True)

    @cached_property
    def _peaks(self) -> Relation:
        peaks = self._make("peaks", votes=self._centered, tiered=not self._centered.is_narrow)
        return peaks.but(key=(self.side.other,))

    @cached_property
    def _votes(self) -> Relation:
        if not self._centered.is_narrow:  # all ratings, which have their tiers already
            return self._centered
        return self._make("tiered_votes", votes=self._centered, peaks=self._peaks).but(staged=True)

    def _make(self, template: str, **values: Any) -> Relation:
        side, (low, top) = self.side, self._tiers
        values |= {"me": Sql(side.me), "other": Sql(side.other), "low_tier": low, "top_tier": top}
        values["codes"] = self.most_codes
        made = self.narrowed.template(f"plans/pruning/{template}", **values)
        return made.but(name=f"{side.name}_{template}")
