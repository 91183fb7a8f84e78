"""Cuts a relation into stages: the statements that an engine runs, each making a table.

What gets a table, and for how long, follows from what a relation rests on.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from uusql.graph.compose import compose
from uusql.graph.quoting import Sql
from uusql.graph.relation import BLOCK_SLOTS, Blocks, Relation, slot
from uusql.graph.render import render
from uusql.graph.walk import inputs_first


class Scope(StrEnum):
    KEPT = "once, and kept"
    REQUEST = "once"
    BLOCK = "for each block"


@dataclass(frozen=True, eq=False)
class Stage:
    relation: Relation
    scope: Scope
    sql: Sql
    """With a slot for the table of each stage that it needs, under that one's `key`."""
    needs: tuple["Stage", ...]
    dense: bool
    subjects: "Stage | None" = None
    """Where it runs once for each block of these."""

    @property
    def key(self) -> str:
        return self.relation.digest

    @property
    def blocks(self) -> Blocks | None:
        return self.relation.blocks

    @cached_property
    def patch(self) -> Sql | None:
        """Where a write outdates only some of its rows, a query for those of the slot `ids`."""
        relation = self.relation
        if not relation.apart or any(each.aliases or each.volatile for each in relation.walk()):
            return None

        def their_events(read: Relation) -> str | None:
            values = {
                "rows": Sql(read.text),
                "column": Sql(relation.columns[0]),
                "ids": slot("ids"),
            }
            return (
                f"({render('plans/only_listed', **values)})" if read.source == "ratings" else None
            )

        return compose(relation, their_events, prefix="uusql_")

    def walk(self) -> Iterator["Stage"]:
        """All the stages of the plan that ends in this one, in an order in which they can run."""
        return inputs_first(self, lambda each: each.needs, set())

    def block_stages(self) -> list["Stage"]:
        """Those that run before it in each block."""
        found: dict[Stage, None] = {}
        for each in self.needs:
            if each.scope is Scope.BLOCK:
                found |= dict.fromkeys([*each.block_stages(), each])
        return list(found)


def staged(root: Relation, dialect: str) -> Stage:
    return _Stager(root, dialect).stage(root)


def _scope(relation: Relation) -> Scope:
    if relation.slots & BLOCK_SLOTS:
        return Scope.BLOCK
    return Scope.REQUEST if relation.slots or relation.passing else Scope.KEPT


class _Stager:
    def __init__(self, root: Relation, dialect: str) -> None:
        self.dialect = dialect
        self.readers = _readers(root)
        self.is_batch = root.blocks is not None
        self.stages: dict[tuple[Relation, Relation | None], Stage] = {}

    def stage(self, relation: Relation, loop: Relation | None = None) -> Stage:
        """`loop` is the relation in whose blocks a stage runs."""
        key = relation, loop if _scope(relation) is Scope.BLOCK else None
        if key not in self.stages:
            self.stages[key] = self._new_stage(relation, relation if relation.blocks else key[1])
        return self.stages[key]

    def _new_stage(self, root: Relation, loop: Relation | None) -> Stage:
        runs = Scope.BLOCK if root.blocks else _scope(root)
        subjects = self.stage(root.blocks.subjects) if root.blocks else None
        needs, inline = [subjects] if subjects else [], [root]

        def table(relation: Relation) -> str | None:
            if relation.is_table:
                return None
            if (subjects and relation == subjects.relation) or self._has_table(
                relation, runs, loop
            ):
                needs.append(self.stage(relation, loop))
                return str(relation)
            inline.append(relation)
            return None

        sql = compose(root, table, dialect=self.dialect, prefix="uusql_")
        dense = any(each.dense for each in inline)
        return Stage(root, _scope(root), sql, tuple(dict.fromkeys(needs)), dense, subjects)

    def _has_table(self, relation: Relation, reader_runs: Scope, loop: Relation | None) -> bool:
        scope = _scope(relation)
        if relation.blocks or (relation.staged and scope is Scope.KEPT):
            return True
        if scope is Scope.KEPT and relation.is_summary:
            return not relation.is_one_line
        if not (self.is_batch or loop):
            return False  # one statement is quicker to plan than several
        if relation.staged:
            return True
        if scope is not reader_runs:
            return relation.is_small and not relation.is_one_line
        return relation.is_narrow and self.readers[loop, relation] > 1


def _readers(root: Relation) -> Counter[tuple[Relation | None, Relation]]:
    """How often each relation is read: within the blocks of one loop, or outside all."""
    readers: Counter[tuple[Relation | None, Relation]] = Counter()

    def count(relation: Relation, loop: Relation | None) -> None:
        for read in relation.reads:
            key = (relation if relation.blocks else loop) if _scope(read) is Scope.BLOCK else None
            readers[key, read] += 1
            if readers[key, read] == 1:
                count(read, key)

    count(root, None)
    return readers
