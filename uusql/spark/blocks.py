"""Scores users on Spark in blocks. Shared steps and finished blocks are kept as Parquet."""

import hashlib
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from uusql.core.facts import Facts
from uusql.core.progress import Progress
from uusql.core.wording import counted
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.models.settings import Settings
from uusql.spark.store import Store, as_pattern
from uusql.tasks.exporting.export import ExportSummary
from uusql.templating.graph import Graph, Step
from uusql.templating.model import for_askers, for_items, model
from uusql.templating.questions import Filters
from uusql.version import __version__

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

_SHARED = (
    "overall",
    "item_popularity",
    "item_biases",
    "user_biases",
    "user_means",
    "centered_ratings",
    "user_norms",
    "swapped_user_means",
    "swapped_centered_ratings",
    "swapped_user_norms",
    "swapped_similar_users",
)
# A user meets about every rating once. This many meetings keep a core busy for some minutes.
_ROWS_PER_CORE = 10**8
_RATINGS_PER_FILE = 2_000_000
# A block's own ratings go to every executor, so they must stay small.
_MOST_OWN_RATINGS = 1_000_000


@dataclass
class Blocks:
    store: Store
    settings: Settings
    facts: Facts
    n: int
    filters: Filters
    progress: Progress
    block_users: int | None = None

    def export(
        self, ratings: "DataFrame", items: "DataFrame", subjects: "DataFrame | None"
    ) -> ExportSummary:
        """`subjects` has the `user_id` of each user to score; without it, all are."""
        store, spark = self.store, self.store.spark
        self.progress("Reading the ratings", 0, 0)
        store.write("ratings", ratings)
        ratings = store.read("ratings")
        store.write("subjects", subjects or ratings.select("user_id").distinct())
        subjects = store.read("subjects")
        count, users = ratings.count(), subjects.count()
        cores = spark.sparkContext.defaultParallelism
        self._files = max(2 * cores, count // _RATINGS_PER_FILE)
        self._run = self._fingerprint(ratings, items, subjects)

        shared = model(self.settings, self.facts, "spark")
        shared = shared.using(current_ratings=store.view(ratings), items=store.view(items))
        shared = shared.storing(self._shared_step, *_SHARED)
        per_block = self.block_users or min(
            cores * _ROWS_PER_CORE / count, _MOST_OWN_RATINGS * users / count
        )
        blocks = self._block_count(math.ceil(users / max(1, per_block)))
        done = sum(store.has(f"{self._run}/lists/{block}") for block in range(blocks))
        everyone = store.view(subjects)
        for block in range(blocks):
            self.progress("Scoring blocks of users", block, blocks)
            if not store.has(name := f"{self._run}/lists/{block}"):
                store.write(name, self._score(shared.using(subjects=everyone), block, blocks))

        self.progress(f"Writing {store.label}", 0, 0)
        lists = spark.read.parquet(as_pattern(f"{store.work}/{self._run}/lists") + "/*")
        rows, served = lists.selectExpr("count(*)", "count(DISTINCT user_id)").collect()[0]
        order = {"key": Sql("user_id"), "is_text": self.facts.text_users}
        store.write(
            "result",
            spark.sql(render("queries/exported", "spark", rows=store.view(lists), **order)),
        )
        store.publish("result")
        notes = [f"resumed after {counted(done, 'block')} of {blocks:,}"] if done else []
        return ExportSummary(store.label, rows, served, users, notes)

    def _fingerprint(self, *frames: "DataFrame") -> str:
        digest = "sum(CAST(xxhash64(*) AS DECIMAL(38, 0)))"
        data = [frame.selectExpr(digest).collect()[0][0] for frame in frames]
        inputs = (__version__, data, self.facts, self.settings, self.n, self.filters)
        return "run-" + hashlib.sha256(repr(inputs).encode()).hexdigest()[:24]

    def _block_count(self, proposed: int) -> int:
        """A resumed job keeps its blocks, even on a cluster of another size."""
        name = f"{self._run}/blocks"
        if not self.store.has(name):
            self.store.write(name, self.store.spark.range(proposed, proposed + 1, numPartitions=1))
        return int(self.store.read(name).collect()[0][0])

    def _shared_step(self, name: str, query: Sql) -> Sql:
        if not self.store.has(path := f"{self._run}/{name}"):
            self.progress(f"Computing {name}", 0, 0)
            frame = self.store.spark.sql(query)
            if name.endswith(("ratings", "similar_users")):
                # Spread by user, a popular item's ratings are in every task.
                frame = frame.repartition(self._files, "user_id")
            self.store.write(path, frame)
        return self.store.view(self.store.read(path))

    def _score(self, shared: Graph, block: int, blocks: int) -> "DataFrame":
        spark = self.store.spark
        graph = for_askers(shared, Step("asked/block", values={"block": block, "blocks": blocks}))
        if self.filters:
            graph = for_items(graph, self.filters.step())

        def broadcast(name: str, query: Sql) -> Sql:
            # Then joining on the item moves no ratings, and no task gets all of an item's.
            return self.store.view(spark.sql(query).hint("broadcast"))

        graph = graph.storing(broadcast, "own_centered_ratings", "swapped_votes")
        return spark.sql(graph.query("queries/recommend", n=self.n, coded=False))
