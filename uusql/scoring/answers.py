"""Answers questions: a small one with a single query, a large one with a job in batches."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from uusql.core.errors import UnknownUserError, UsageError, UusqlError, listed
from uusql.core.ids import Id, as_shown, as_texts, checked_n
from uusql.core.progress import Progress
from uusql.core.result import Result
from uusql.core.wording import counted
from uusql.engines.session import Session
from uusql.graph.quoting import Sql
from uusql.ingest.lists import pairs_query, read_pairs
from uusql.ingest.options import ReadOptions
from uusql.ingest.sources import Source
from uusql.scoring.job import Deliver, Job
from uusql.scoring.request import Request
from uusql.scoring.workers import Span
from uusql.templating import questions
from uusql.templating.graph import Graph, Step
from uusql.templating.model import model
from uusql.templating.questions import Askers, Filters, Newcomer


@dataclass
class Answers:
    request: Request
    progress: Progress
    show_sql: bool = False
    """Give the SQL that answers in the DuckDB shell, in place of the answer."""

    def predict(self, asker: Askers, items: Id | Iterable[Id]) -> Result:
        shown = as_shown(self.request.items(items), self.request.facts.text_items)
        if not shown:
            raise UsageError("name at least one item to predict")
        reason = not self.show_sql
        result = self._ask(lambda graph: questions.predict(graph, asker, shown, with_reason=reason))
        return result if self.show_sql else _with_reasons(result)

    def predict_pairs(self, source: Source, options: ReadOptions) -> Result:
        request, session = self.request, self.request.session
        with request.reader() as reader:
            events = read_pairs(reader, source, options)
            pairs = session.scratch("pairs", pairs_query(events, request.facts))
        if not events.count:
            raise UusqlError(f"{events.table.label} holds no pairs")
        if self.show_sql:
            shown = session.rows(f"SELECT shown_user, shown_item FROM {pairs} ORDER BY position")
            return self._ask(
                lambda graph: questions.predict_pairs(graph, *zip(*shown, strict=True))
            )

        result = self._gather(lambda deliver: self._job(deliver).predictions(pairs))
        at = result.columns.index("position")
        result.columns.pop(at)
        result.rows = [row[:at] + row[at + 1 :] for row in sorted(result.rows, key=lambda r: r[at])]
        result = _with_reasons(result)
        causes = Counter(reason.split(":")[0] for reason in result.reasons if reason)
        result.notes += [f"no score for {counted(n, 'pair')}: {why}" for why, n in causes.items()]
        if not request.settings.needs_history:
            counts = session.rows(request.graph.query("queries/unknown_in_pairs", pairs=pairs))[0]
            for kind, count in zip(("user", "item"), counts, strict=True):
                result.notes += [f"{counted(count, 'pair')} with an unknown {kind}"] * bool(count)
        return result

    def recommend(self, askers: Askers, n: int, filters: Filters) -> Result:
        if self.show_sql:
            return self.recommend_sql(askers, n, filters)
        n = checked_n(n)
        if isinstance(askers, Newcomer):
            users: Step | Newcomer = askers
            expected: Sequence[object] = [None]
        else:
            users, expected = Step("asked/users", values={"users": askers}), askers
        if not expected:
            raise UsageError("name at least one user")
        result = self._gather(lambda to: self._job(to).lists(users, len(expected), n, filters))
        served = set(result.column("user_id"))
        for user in [user for user in expected if user not in served][:10]:
            asker = askers if user is None else [user]
            who = "these ratings" if user is None else f"user {user}"
            result.notes.append(
                f"nothing to recommend for {who}: {self._why_empty(asker, filters)}"
            )
        return result

    def recommend_sql(self, askers: Askers | None, n: int, filters: Filters) -> Result:
        return self._ask(lambda graph: questions.recommend(graph, askers, checked_n(n), filters))

    def explain(self, asker: Askers, item: Id) -> Result:
        (shown,) = as_shown(self.request.items([item]), self.request.facts.text_items)
        return self._ask(lambda graph: questions.explain(graph, asker, shown))

    def similar(self, kind: str, ids: Id | Iterable[Id], n: int) -> Result:
        request = self.request
        texts = list(dict.fromkeys(request.items(ids) if kind == "item" else as_texts(ids)))
        if not texts:
            raise UsageError(f"name at least one {kind}")
        if unknown := request.unknown(kind, texts):
            error = UnknownUserError if kind == "user" else UusqlError
            cause = request.notes[0] if request.notes else "no ratings are stored under that id"
            raise error(f"unknown {kind} {listed(unknown)}: {cause}")
        n = checked_n(n)
        basket = len(texts) > 1
        result = self._ask(lambda graph: questions.similar(graph, kind, texts, n, basket=basket))
        if not result.rows:
            result.notes.append(f"no {kind} is similar enough: none shares varied ratings with it")
        return result

    def search(self, text: str, n: int) -> Result:
        if not text.split():
            raise UsageError("give some text to search for")
        values = {"words": text.split(), "n": checked_n(n)}
        result = self._ask(lambda graph: graph.query("queries/search", **values))
        result.notes += [] if result.rows else [f"no title contains {text!r}"]
        return result

    def _ask(self, question: Callable[[Graph], Sql]) -> Result:
        request = self.request
        if self.show_sql:
            return Result(["sql"], [(question(model(request.settings, request.facts)) + ";",)])
        return replace(request.session.result(question(request.graph)), notes=request.notes)

    def _job(self, deliver: Deliver) -> Job:
        return Job(self.request.stage, [self.request.settings], deliver, self.progress)

    def _gather(self, run: Callable[[Deliver], None]) -> Result:
        parts: dict[int, Result] = {}

        def deliver(session: Session, variant: int, span: Span, query: Sql) -> None:
            parts[span.first] = session.result(query)

        run(deliver)
        rows = [row for first in sorted(parts) for row in parts[first].rows]
        return Result(parts[1].columns, rows, self.request.notes)

    def _why_empty(self, asker: Askers, filters: Filters) -> str:
        graph = questions.asking(self.request.graph, asker)
        if filters and not self.request.session.rows(graph.using(a=filters.step()).query("a")):
            return "no rated item passes the filters"
        deviation = self.request.session.value(
            f"SELECT deviation FROM ({graph.query('own_user_means')})"
        )
        if deviation == 0 and questions.needs_varied_ratings(graph):
            return "the ratings are all equal, so nobody is similar; --fallback bias fills the list"
        passing = " that passes the filters" if filters else ""
        if not self.request.settings.needs_history:
            return f"there is no unrated item{passing}"
        return f"no unrated item{passing} has enough neighbors; lower --min-neighbors, or --blend"


def _with_reasons(result: Result) -> Result:
    """Move the last column, the reason, out of the table."""
    rows, reasons = [row[:-1] for row in result.rows], [row[-1] for row in result.rows]
    return Result(result.columns[:-1], rows, result.notes, reasons)
