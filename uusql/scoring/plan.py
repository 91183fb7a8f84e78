"""The statements that score a batch of users under one set of settings."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from uusql.graph.quoting import Sql
from uusql.scoring.stage import Stage
from uusql.settings import Settings
from uusql.templating import questions
from uusql.templating.graph import Graph, Step
from uusql.templating.model import OWN_BASELINES, for_askers, for_items, only

# How many raters, in units of k, to expect above a tier's cut, and to aim for when going deeper.
_EXPECTED = 1.0
_REACH = 1.2
# Two tiers down a cut holds twice the raters, so that few pairs need a second look.
_DEEPER = 2
# For given pairs a second look is cheap, and sorting the surplus is not.
_DEEPER_FOR_PAIRS = 1
_SPARE_SEEDS = 4
_MOST_PRUNED_NEIGHBORS = 1_000
_MOST_BANDS = 5
_NARROWEST_BAND = 3


@dataclass(frozen=True)
class Goal:
    """Each user's top n or, without n, predictions for the table `asked_pairs`."""

    n: int | None = None
    filtered: bool = False


@dataclass(frozen=True)
class Plan:
    stage: Stage
    settings: Settings
    goal: Goal

    @property
    def uses_users(self) -> bool:
        return self.settings.model in ("user", "hybrid")

    @property
    def uses_items(self) -> bool:
        return self.settings.model in ("item", "hybrid")

    @property
    def can_prune(self) -> bool:
        """Whether the ceilings of sql/batch/bounds.sql hold, and can rule out most items."""
        s, n = self.settings, self.goal.n
        plain = s.amplify == 1 and not (s.offset_damping or s.popularity_discount)
        few = n is not None and 4 * n < self.stage.sizes.items and n < _MOST_PRUNED_NEIGHBORS
        positive = s.min_similarity >= 0 and s.neighbors <= _MOST_PRUNED_NEIGHBORS
        return s.model == "user" and not s.blend and plain and positive and few

    def prepare(self) -> None:
        """Have the large tables staged, which rendering the queries that read them does."""
        self.sql("answer")
        if self.can_prune:
            self.sql("bounds")

    def sql(self, name: str, *tables: str) -> Sql:
        """The query for a step, reading the named steps from tables of those names."""
        key = (self.settings, self.goal, name, tables)
        return self.stage.remembered(key, lambda: self._graph.reading(*tables).query(name))

    @cached_property
    def _graph(self) -> Graph:
        graph = for_askers(self.stage.coded(self.settings), Sql("users"), Sql("own_ratings"))
        graph = self._answering(self._pruning(graph))
        return graph.using(
            all_similarities=graph.nodes["user_similarities"],
            user_similarities=Step("batch/others"),
            swapped_own_centered_ratings=Step("batch/target_ratings"),
            targets=Sql("targets"),
            swapped_pairs=Step("batch/swapped_pairs"),
            swapped_wanted=only("swapped_pairs", "user_id", "targets"),
        )

    def _pruning(self, graph: Graph) -> Graph:
        sizes, k = self.stage.sizes, self.settings.neighbors
        low_tier = max(0, min(math.floor(2 * math.log2(_EXPECTED * k)), sizes.top_tier))
        values: dict[str, Any] = {
            "ratings": sizes.ratings,
            "top_tier": sizes.top_tier,
            **vars(self.goal),
            "user_count": sizes.users,
            "low_tier": low_tier,
            "expected": _EXPECTED * k,
            "bands": _bands(low_tier, sizes.top_tier),
            "buckets": 256 if sizes.users < 3_000 else 2_048,  # well below the number of users
            "reach": _REACH,
            "deeper": _DEEPER if self.goal.n else _DEEPER_FOR_PAIRS,
            "seeds": (self.goal.n or 0) + _SPARE_SEEDS,
        }

        def wanted(source: str, *, again: bool = False) -> Step:
            return Step("batch/wanted", {"source": source}, {"again": again})

        return replace(graph, values={**graph.values, **values}).using(
            cuts=Step("batch/cuts"),
            near_ratings=Step("batch/near_ratings", values={"deeper": 0}),
            deep_ratings=Step("batch/near_ratings"),
            bounds=Step("batch/bounds"),
            seeds=Step("batch/seeds", OWN_BASELINES),
            survivors=Step("batch/survivors", OWN_BASELINES),
            tiered_pairs=Step("batch/tiered_pairs"),
            short=Step("batch/short"),
            wanted=Sql("wanted"),
            wanted_seeds=wanted("seeds"),
            wanted_survivors=wanted("survivors"),
            wanted_pairs=wanted("tiered_pairs"),
            wanted_again=wanted("short", again=True),
            wanted_candidates=Step("batch/wanted_candidates"),
        )

    def _answering(self, graph: Graph) -> Graph:
        if self.goal.n is None:
            reads = {"votes": "swapped_votes", "similar_users": "swapped_similar_users"}
            return graph.using(
                shared_pairs=Sql("asked_pairs"),
                asked_pairs=only("shared_pairs", "user_id", "users"),
                pairs=Step("asked/pairs"),
                swapped_candidates=Step(
                    "batch/pair_candidates", reads | {"wanted": "swapped_wanted"}
                ),
                candidates=Step("batch/pair_candidates", {"wanted": "pairs"}),
                item_targets=Step("batch/targets", {"wanted": "pairs"}, {"narrowed": True}),
                answer=questions.answer(graph, with_position=True, with_reason=True),
            )
        if self.goal.filtered:
            graph = for_items(graph, Sql("allowed_items"))
        if not (self.uses_users or self.uses_items or self.settings.blend):
            biased = self.settings.model == "bias"
            source, measure = (
                ("item_biases", "bias") if biased else ("item_popularity", "rating_count")
            )
            leading = Step("batch/leading_pairs", {"source": source}, {"measure": Sql(measure)})
            graph = graph.using(pairs=leading)
        narrowed = self.goal.filtered and not self.settings.blend
        return graph.using(
            item_targets=Step("batch/targets", {"wanted": "allowed_items"}, {"narrowed": narrowed}),
            answer=Step("queries/recommend", values={"coded": True}),
        )


def _bands(low_tier: int, top_tier: int) -> list[range]:
    """Runs of tiers. Each costs a join to plan, so there are only a few."""
    width = max(_NARROWEST_BAND, math.ceil((top_tier + 1 - low_tier) / _MOST_BANDS))
    return [
        range(low, min(low + width, top_tier + 1)) for low in range(low_tier, top_tier + 1, width)
    ]
