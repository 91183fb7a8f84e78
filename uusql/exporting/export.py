"""Exports in batches. Finished batches are kept in a hidden file, so an export can resume."""

import hashlib
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from uusql.core.progress import Progress
from uusql.core.wording import counted
from uusql.engines.instance import remove
from uusql.engines.session import Session
from uusql.exporting.targets import Target
from uusql.graph.quoting import Sql, literal
from uusql.graph.render import render
from uusql.scoring.job import Job
from uusql.scoring.request import IdList, Request
from uusql.scoring.workers import Span, Workers
from uusql.templating import questions
from uusql.templating.graph import Step
from uusql.templating.questions import Filters
from uusql.version import __version__

Fill = Callable[[Sql, int, Sql], None]
"""Takes a table of the users or items that remain, their number, and the table to add to."""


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
            self.notes.append(
                f"{self.asked - self.lists:,} of {self.asked:,} lists are empty: no item has "
                "enough neighbors, or passes the filters"
            )


@dataclass
class Export:
    request: Request
    target: Target
    n: int
    progress: Progress

    def recommendations(self, users: IdList | None, filters: Filters) -> ExportSummary:
        request = self.request

        def fill(remaining: Sql, count: int, table: Sql) -> None:
            def deliver(session: Session, variant: int, span: Span, query: Sql) -> None:
                session.rows(f"INSERT INTO {table} {query}")

            job = Job(request.stage, [request.settings], deliver, self.progress)
            job.lists(remaining, count, self.n, filters)

        step = questions.everyone("user")
        if users is not None:
            step = Step("asked/users", values={"users": request.listed_users(users)})
        subjects = request.session.scratch("subjects", request.graph.using(s=step).query("s"))
        shape = request.graph.using(users=subjects).query(
            "queries/recommend", n=self.n, coded=False
        )
        return self._run("user", subjects, shape, fill, filters)

    def similar(self, kind: str) -> ExportSummary:
        request = self.request

        def fill(remaining: Sql, count: int, table: Sql) -> None:
            def work(session: Session, span: Span) -> None:
                ids = [row[1] for row in session.rows(span.of(remaining))]
                query = questions.similar(request.graph, kind, ids, self.n, basket=False)
                session.rows(f"INSERT INTO {table} {query}")

            workers = Workers(request.stage.database, request.session)
            others = getattr(request.stage.sizes, f"{kind}s")
            spans = Span(1, count).split(min(256, workers.rows // max(1, others)))
            label = f"Comparing {kind}s"
            workers.run(spans, work, lambda span: self.progress(label, span.last, count))

        everyone = request.graph.using(s=questions.everyone(kind)).query("s")
        shape = questions.similar(request.graph, kind, [""], self.n, basket=False)
        return self._run(kind, request.session.scratch("subjects", everyone), shape, fill, kind)

    def _run(
        self, kind: str, subjects: Sql, shape: Sql, fill: Fill, detail: object
    ) -> ExportSummary:
        request, session, key = self.request, self.request.session, Sql(f"{kind}_id")
        total, asked = session.rows(f"SELECT count(*), sum(hash(shown_user)) FROM {subjects}")[0]
        in_lists = "users" if detail == "user" else "items"
        ids = request.graph.query("queries/exported_ids", subjects=subjects, in_lists=in_lists)
        self.target.check(session, total * min(self.n, getattr(request.stage.sizes, in_lists)), ids)

        data = session.rows(request.graph.query("queries/fingerprint"))
        inputs = (__version__, data, request.facts, request.settings, self.n, asked, detail)
        with self._kept_rows(hashlib.sha256(repr(inputs).encode()).hexdigest(), shape) as table:
            remaining = session.scratch(
                "remaining", render("batch/remaining", subjects=subjects, key=key, done=table)
            )
            count = session.value(f"SELECT count(*) FROM {remaining}")
            if count < total:
                request.notes.append(f"resumed after {counted(total - count, kind)} of {total:,}")
            if count:
                fill(remaining, count, table)
            rows, lists = session.rows(f"SELECT count(*), count(DISTINCT {key}) FROM {table}")[0]
            self.progress(f"Writing {self.target.label}", 0, 0)
            is_text = session.rows(f"DESCRIBE SELECT {key} FROM {table}")[0][1] == "VARCHAR"
            ordered = render("queries/exported", rows=table, key=key, is_text=is_text)
            notes = request.notes + self.target.write(session, ordered)
        return ExportSummary(self.target.label, rows, lists, total, notes)

    @contextmanager
    def _kept_rows(self, fingerprint: str, shape: Sql) -> Iterator[Sql]:
        """A table for the rows, which holds those of an interrupted export of the same thing."""
        session, name = self.request.session, f"work_{uuid.uuid4().hex}"
        instance = self.request.stage.database.instance
        beside = self.target.beside or instance.folder / name
        keep = self.target.beside is not None
        with instance.work_file(beside, name, keep=keep) as work:
            session.rows(f"CREATE TABLE IF NOT EXISTS {name}.export (fingerprint VARCHAR)")
            if session.value(f"SELECT fingerprint FROM {name}.export") != fingerprint:
                with session.transaction():
                    session.rows(
                        f"CREATE OR REPLACE TABLE {name}.lists AS SELECT * FROM ({shape}) LIMIT 0;"
                        f"DELETE FROM {name}.export;"
                        f"INSERT INTO {name}.export VALUES ({literal(fingerprint)})"
                    )
            yield Sql(f"{name}.lists")
        remove(work)
