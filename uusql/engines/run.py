"""Runs the stages of a plan on an engine."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from typing import Self

from uusql.core.progress import Progress
from uusql.core.result import Result
from uusql.engines.engine import Engine, Frame, Pile
from uusql.engines.shelf import Outdated, Shelf
from uusql.graph.quoting import Sql, listed
from uusql.graph.relation import filled, gaps
from uusql.graph.render import render
from uusql.plans.stages import Scope, Stage

Deliver = Callable[[Frame, int, Sql], None]
"""Takes the query for a block's rows, with the position of the block's first subject."""


@dataclass
class Run:
    """One request. The tables that it makes for itself end with it."""

    engine: Engine
    shelf: Shelf
    revisions: Mapping[str, int]
    slots: dict[str, str]
    progress: Progress
    touched: Callable[[Mapping[str, int], str], Sql | None] = lambda *_: None
    """The ids in a column that were written since some revisions, if those are all that changed."""
    _tables: dict[str, str] = field(default_factory=dict)

    def __enter__(self) -> Self:
        self._stack = ExitStack()
        self.frame = self._stack.enter_context(self.engine.frame())
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def result(self, plan: Stage) -> Result:
        if not plan.blocks:
            return self.frame.result(self.query(plan))
        parts: dict[int, Result] = {}
        self.deliver(plan, lambda frame, first, sql: parts.update({first: frame.result(sql)}))
        rows = [row for first in sorted(parts) for row in parts[first].rows]
        return Result(parts[min(parts)].columns, rows)

    def query(self, stage: Stage) -> Sql:
        """A stage's statement, once all that it needs exists."""
        for each in stage.needs:
            self.table(each)
        self.frame.expect(dense=stage.dense)
        return filled(stage.sql, {**self.slots, **self._tables})

    def table(self, stage: Stage) -> Sql:
        if stage.key not in self._tables:
            if stage.scope is Scope.KEPT:
                pile = self.shelf.borrow(
                    stage, self.revisions, self.frame, partial(self._make, stage)
                )
                self._stack.callback(self.shelf.give_back, stage)
            else:
                pile = self._make(stage)
                self._stack.callback(pile.drop, self.frame)
            assert pile.table
            self._tables[stage.key] = pile.table
        return Sql(self._tables[stage.key])

    def fill(self, stage: Stage, pile: Pile) -> None:
        if stage.blocks:
            self.deliver(stage, lambda frame, first, sql: pile.add(frame, sql))
        else:
            pile.add(self.frame, self.query(stage))

    def deliver(self, plan: Stage, deliver: Deliver) -> None:
        assert plan.blocks and plan.subjects
        body, label = plan.block_stages(), plan.blocks.label
        for need in (need for each in (*body, plan) for need in each.needs):
            if need.scope is not Scope.BLOCK:
                self.table(need)
        subjects = self.table(plan.subjects)
        rows = self.engine.rows_in_block(len(body) + 1, plan.blocks.scans)
        values = {"rows": rows, "workers": self.engine.workers}
        cut = render(
            "plans/block_ends",
            self.engine.dialect,
            **values,
            subjects=subjects,
            most=self.engine.most_in_block(plan.blocks.most),
        )
        # Even without subjects one block runs, so that the result has its columns.
        blocks = [(first, last) for first, last in self.frame.rows(cut)] or [(0, 0)]
        lists_ids = any("ids" in gaps(each.sql) for each in (*body, plan))

        def work(frame: Frame, ends: tuple[int, int]) -> None:
            slots = {**self.slots, **self._tables, "first": str(ends[0]), "last": str(ends[1])}
            ids = f"SELECT stored_id FROM {subjects} WHERE position BETWEEN {ends[0]} AND {ends[1]}"
            slots["ids"] = f"({ids})"
            if lists_ids and self.engine.lists_ids:
                slots["ids"] = listed((each for (each,) in frame.rows(ids)), self.engine.dialect)
            for number, stage in enumerate(body):
                frame.expect(dense=stage.dense)
                name = f"uusql_{number}_{stage.relation.name}"
                slots[stage.key] = frame.local(name, filled(stage.sql, slots))
            frame.expect(dense=plan.dense)
            deliver(frame, ends[0], filled(plan.sql, slots))

        self.engine.each(blocks, work, lambda ends: self.progress(label, ends[1], blocks[-1][1]))

    def _patched(self, stage: Stage, old: Outdated) -> Sql | None:
        """The query that brings a table up to date, if that is less than making it anew."""
        if not stage.patch:
            return None
        column = stage.relation.columns[0]
        if not (ids := self.touched(old.revisions, column)):
            return None
        values = {"old": old.pile.table, "column": Sql(column), "ids": ids}
        return render("plans/patched", **values, fresh=filled(stage.patch, {"ids": ids}))

    def _make(self, stage: Stage, old: Outdated | None = None) -> Pile:
        pile = self.engine.pile(f"{stage.relation.name}_{stage.key}")
        try:
            if patched := old and self._patched(stage, old):
                pile.add(self.frame, patched)
            else:
                self.fill(stage, pile)
        except BaseException:
            pile.drop(self.frame)
            raise
        return pile
