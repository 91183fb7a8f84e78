"""What all questions share: running a plan, or showing it."""

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from uusql.core.result import Result
from uusql.graph.relation import Relation
from uusql.graph.steps import Graph
from uusql.plans.stages import Stage
from uusql.tasks import showing
from uusql.tasks.request import Request

Show = Literal["sql", "plan"] | None


@dataclass
class Answering:
    request: Request
    show: Show = None
    """In place of the answer: the SQL that gives it in the DuckDB shell, or its plan."""

    def _sql(self, make: Callable[[Graph], Relation], slots: Mapping[str, str]) -> Result:
        return showing.sql(make(showing.shell_graph(self.request)), slots)

    def _planned(
        self, key: Hashable, make: Callable[[], Relation], slots: Mapping[str, str]
    ) -> Result:
        return self._run(self.request.dataset.plan(key, make), slots)

    def _run(self, plan: Stage, slots: Mapping[str, str]) -> Result:
        if self.show == "plan":
            return showing.plan(plan, slots)
        with self.request.dataset.run(slots, self.request.progress) as run:
            return replace(run.result(plan), notes=self.request.notes)
