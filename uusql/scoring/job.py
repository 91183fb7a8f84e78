"""Scores many users in batches, in bounded memory, under one or several sets of settings."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from uusql.core.progress import Progress, silent
from uusql.engines.session import Session
from uusql.graph.quoting import Sql
from uusql.scoring.item_side import item_offsets
from uusql.scoring.plan import Goal, Plan
from uusql.scoring.stage import Stage
from uusql.scoring.user_side import UserSide
from uusql.scoring.workers import MOST_SIMILARITIES, Span, Workers
from uusql.settings import Settings
from uusql.templating.graph import Node, Step
from uusql.templating.questions import Filters, Newcomer, asking

Deliver = Callable[[Session, int, Span, Sql], None]
"""Takes the query for one batch's answer, with the index of its settings and the batch."""

# A batch's similarities and sums should stay in the processor's cache.
_MOST_USERS = 62
_SLOW_TO_STAGE = 5_000_000


@dataclass
class Job:
    stage: Stage
    variants: Sequence[Settings]
    deliver: Deliver
    progress: Progress = silent

    def lists(self, users: Node | Newcomer, count: int, n: int, filters: Filters) -> None:
        """The top n of `count` users, given with the columns of sql/asked/users.sql."""
        plain = self.stage.plain(self.variants[0])
        if isinstance(users, Newcomer):
            plain, source = asking(plain, users), "own_ratings"
        else:
            plain, source = plain.using(users=users), "current_ratings"
        own_ratings = Step("batch/own_ratings", {"source": source})
        self._own_ratings = plain.using(batch=own_ratings).query("batch")
        with self.stage.database.session() as session:
            workers = Workers(self.stage.database, session)
            if filters:
                allowed = {"source": "allowed", "codes": "item_codes"}
                coded = Step("batch/coded", allowed, {"key": Sql("item_id")})
                workers.share(
                    "allowed_items", plain.using(allowed=filters.step(), coded=coded).query("coded")
                )
            self._askers = f"({plain.query('batch/askers')})"
            if count > 1:
                self._askers = workers.share("askers", f"SELECT * FROM {self._askers}")
            self._run(workers, Goal(n, bool(filters)), count)

    def predictions(self, pairs: Sql) -> None:
        """For a table with the columns of sql/asked/listed_pairs.sql."""
        plain = self.stage.plain(self.variants[0])
        plain = plain.using(
            users=Step("batch/pair_users", values={"pairs": pairs}),
            batch=Step("batch/own_ratings", {"source": "current_ratings"}),
        )
        self._own_ratings = plain.query("batch")
        with self.stage.database.session() as session:
            workers = Workers(self.stage.database, session)
            self._askers = workers.share("askers", plain.query("batch/askers"))
            workers.share("asked_pairs", plain.query("batch/coded_pairs", pairs=pairs))
            self._run(workers, Goal(), session.value("SELECT count(*) FROM askers"))

    def _run(self, workers: Workers, goal: Goal, count: int) -> None:
        plans = [Plan(self.stage, settings, goal) for settings in self.variants]
        if self.stage.sizes.ratings > _SLOW_TO_STAGE:
            self.progress("Preparing the ratings", 0, 0)
        for plan in plans:
            plan.prepare()
        chunk_size = count
        if any(plan.uses_items for plan in plans):
            per_user = self.stage.sizes.items if goal.n else self._ratings_per_user()
            chunk_size = 10 * workers.rows // max(1, per_user * len(plans))
        batch_size = min(self._batch_size(plan, workers) for plan in plans)
        for chunk in Span(1, count).split(chunk_size):
            offsets = self._item_offsets(workers, plans, chunk)
            workers.run(
                chunk.split(batch_size),
                partial(self._score, plans, offsets),
                lambda span: self.progress("Scoring users", span.last, count),
            )
            for table in offsets.values():
                workers.session.rows(f"DROP TABLE {table}")

    def _ratings_per_user(self) -> int:
        return self.stage.sizes.ratings // max(1, self.stage.sizes.users)

    def _batch_size(self, plan: Plan, workers: Workers) -> int:
        sizes, settings = self.stage.sizes, plan.settings
        if not (plan.uses_users or plan.uses_items or settings.blend):
            return workers.rows // 4_000
        if plan.goal.n is None or plan.can_prune or not plan.uses_users:
            rows = sizes.items
        elif settings.neighborhood == "overall":
            rows = min(sizes.ratings, settings.neighbors * self._ratings_per_user())
        else:
            rows = min(sizes.ratings, 2 * settings.neighbors * sizes.items)
        similarities = min(MOST_SIMILARITIES, workers.rows) // max(1, sizes.users)
        return min(_MOST_USERS, similarities, workers.rows // max(1, rows))

    def _enter(self, session: Session, span: Span) -> None:
        session.temporary("users", span.of(self._askers))
        session.temporary("own_ratings", self._own_ratings)

    def _item_offsets(self, workers: Workers, plans: list[Plan], chunk: Span) -> dict[Plan, str]:
        groups: dict[str, list[Plan]] = {}
        for plan in plans:
            if plan.uses_items:
                groups.setdefault(plan.sql("swapped_votes"), []).append(plan)
        tables: dict[Plan, str] = {}
        if groups:
            self._enter(workers.session, chunk)
        for group in groups.values():
            tables.update(zip(group, item_offsets(workers, group, self.progress), strict=True))
        return tables

    def _score(
        self, plans: list[Plan], offsets: dict[Plan, str], session: Session, span: Span
    ) -> None:
        self._enter(session, span)
        user_side = UserSide(session, len(span))
        for index, plan in enumerate(plans):
            tables = user_side.narrow(plan)
            if plan in offsets:
                own = f"item_id BETWEEN {-span.last} AND {-span.first}"
                session.temporary("swapped_offsets", f"SELECT * FROM {offsets[plan]} WHERE {own}")
                tables += ("swapped_offsets",)
            self.deliver(session, index, span, plan.sql("answer", *tables))
