"""Exports in blocks, on any engine. Finished blocks are kept, so that an export can resume."""

import hashlib
import uuid
from abc import ABC, abstractmethod
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any

from uusql.core.errors import UsageError
from uusql.core.ids import checked_n
from uusql.core.result import Result
from uusql.core.wording import Note
from uusql.engines.engine import Pile
from uusql.engines.run import Run
from uusql.graph.quoting import Sql
from uusql.graph.relation import Relation
from uusql.graph.render import render
from uusql.plans.codes import codes_for
from uusql.plans.similar import Similar
from uusql.plans.stages import Stage, staged
from uusql.tasks import showing
from uusql.tasks.answers import Answers, lists_in_blocks, similarity_step
from uusql.tasks.request import Askers, IdList, Request
from uusql.version import __version__


@dataclass
class ExportSummary:
    target: str
    rows: int
    lists: int
    asked: int
    """How many users, or items, a list was sought for."""
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.lists < self.asked:
            self.notes.append(Note("empty_lists", count=self.asked - self.lists, asked=self.asked))


def check_similar(
    side: str | None, by: str | None, *, has_users: bool = False, is_filtered: bool = False
) -> None:
    """`side` is that of an export of the nearest users or items, and None for recommendations."""
    if side not in (None, "user", "item"):
        raise UsageError("not_a_choice", name="similar", choices=("user", "item"), value=side)
    if side and has_users:
        raise UsageError("similar_and_users")
    if side == "user" and is_filtered:
        raise UsageError("filters_need_items")
    if by and not side:
        raise UsageError("by_needs_similar")


class Target(ABC):
    """Where an export goes. It checks what it can at the start, and appears whole or not at all."""

    label: str
    keeps_fallback = False
    """Whether it is to be told the list of a user who is not in the export."""

    @abstractmethod
    def check(self, frame: Any, most_rows: int, ids: Sql) -> None:
        """Refuse an export that could not be written. `ids` is a query for the ids in it."""

    @abstractmethod
    def unfinished(self, frame: Any, fingerprint: str) -> AbstractContextManager[Pile]:
        """A pile for the rows, which holds those of an interrupted export of the same thing."""

    @abstractmethod
    def write(self, frame: Any, rows: Sql, fallback: Result | None) -> list[str]:
        """Write the rows of a query, and return notes."""


@dataclass
class Export:
    request: Request
    n: int

    def __post_init__(self) -> None:
        self.n = checked_n(self.n)

    def recommendations(self, target: Target, users: IdList | None) -> ExportSummary:
        request, fallback = self.request, None
        if target.keeps_fallback and request.settings.fallback == "popular":
            fallback = Answers(request).recommend(request.askers(None, {}), self.n)
        askers = None if users is None else request.listed_users(users)
        plan = self._lists_plan(askers)
        return self._write(target, plan, "user", "item", self._subjects("user", askers), fallback)

    def similar(self, target: Target, side: str, by: str | None) -> ExportSummary:
        return self._write(target, self._similar_plan(side, by), side, side, self._subjects(side))

    def _similar_plan(self, side: str, by: str | None) -> Stage:
        request, step = self.request, similarity_step(self.request, side, by)
        plans = Similar(request.graph, side, step, self.n, bool(request.filters))
        codes = codes_for(request.graph, request.settings) if side == "item" else None
        return staged(plans.in_blocks(request.dataset.shape, codes), request.graph.dialect)

    def plan(self, side: str | None, by: str | None) -> Result:
        plan = self._similar_plan(side, by) if side else self._lists_plan(None)
        return showing.plan(plan, self.request.slots)

    def _lists_plan(self, askers: Askers | None) -> Stage:
        users = len(askers.stored) if askers else self.request.dataset.shape.users
        return lists_in_blocks(self.request, self.n, users)

    def _subjects(self, side: str, askers: Askers | None = None) -> Relation:
        """Those whom a list is sought for, with the columns of the slot `asked`."""
        request = self.request
        if askers is None:
            return request.graph.template("asked/everyone", id=Sql(f"{side}_id"))
        listed = Sql(request.user_slots(askers)["asked"])
        is_text = isinstance(askers.shown[0], str)
        return request.graph.template("asked/listed_users", listed=listed, is_text=is_text)

    def _write(
        self,
        target: Target,
        plan: Stage,
        side: str,
        listed: str,
        asked: Relation,
        fallback: Result | None = None,
    ) -> ExportSummary:
        request, key = self.request, Sql(f"{side}_id")
        dataset, dialect = request.dataset, request.dataset.engine.dialect

        with dataset.run(request.slots, request.progress) as run:

            def table(template: str, **values: Any) -> Sql:
                relation = request.graph.template(template, **values).but(volatile=True)
                return run.table(staged(relation, dialect))

            subjects = run.table(staged(asked.but(volatile=True), dialect))
            total = _count(run, subjects)
            ids = request.graph.template("queries/exported_ids", subjects=subjects, listed=listed)
            most_rows = total * min(self.n, dataset.shape.count(listed))
            target.check(run.frame, most_rows, run.query(staged(ids, dialect)))

            with target.unfinished(run.frame, self._fingerprint(run, plan, subjects)) as pile:
                run.slots["asked"] = subjects
                if pile.table:
                    run.slots["asked"] = table(
                        "asked/remaining", subjects=subjects, key=key, done=pile.table
                    )
                    if done := total - _count(run, run.slots["asked"]):
                        request.notes.append(
                            Note(
                                "resumed_users" if side == "user" else "resumed_items",
                                count=done,
                                total=total,
                            )
                        )
                run.fill(plan, pile)
                rows, lists = run.frame.rows(
                    f"SELECT count(*), count(DISTINCT {key}) FROM {pile.table}"
                )[0]
                first = run.frame.rows(f"SELECT {key} FROM {pile.table} LIMIT 1")
                values = {
                    "rows": pile.table,
                    "key": key,
                    "is_text": any(isinstance(r[0], str) for r in first),
                }
                ordered = render("queries/exported", dialect, **values)
                request.progress(f"Writing {target.label}", 0, 0)
                notes = request.notes + target.write(run.frame, ordered, fallback)
        return ExportSummary(target.label, rows, lists, total, notes)

    def _fingerprint(self, run: Run, plan: Stage, subjects: Sql) -> str:
        """Of everything that the rows rest on: the SQL, and the rows of all that it reads."""
        request, dialect = self.request, self.request.dataset.engine.dialect
        inputs = [each for each in plan.relation.walk() if each.source or each.volatile]
        if any(each.volatile and not each.is_summary for each in inputs):
            return uuid.uuid4().hex  # a formula reads what cannot be checked, so nothing resumes

        def checksum(rows: Relation | Sql) -> str:
            query = request.graph.template("queries/checksum", rows=rows)
            return str(run.result(staged(query, dialect)).rows)

        formulas = {name: each.sql for name, each in request.dataset.formulas.items()}
        asked = (__version__, request.settings, request.filters, request.slots, self.n, formulas)
        described = [
            *asked,
            request.dataset.facts,
            sorted({each.name for each in inputs}),
            plan.blocks and plan.blocks.label,
        ]
        described += [sorted(map(checksum, inputs)), checksum(subjects), plan.relation.about]
        return hashlib.sha256(repr(described).encode()).hexdigest()


def _count(run: Run, table: str) -> int:
    return int(run.frame.rows(f"SELECT count(*) FROM {table}")[0][0])
