"""Measures several sets of settings on the same folds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from uusql.core.errors import UsageError, UusqlError
from uusql.core.ids import checked_n
from uusql.core.progress import Progress
from uusql.engines.session import Session
from uusql.graph.quoting import Sql
from uusql.graph.render import render
from uusql.measuring.splits import Fold
from uusql.scoring.job import Job
from uusql.scoring.stage import Stage
from uusql.scoring.workers import Span
from uusql.settings import Settings
from uusql.store.database import Database
from uusql.templating.graph import Step
from uusql.templating.questions import Filters

ERRORS = ("rmse", "mae", "coverage")
LISTS = ("ndcg", "precision", "recall", "mrr", "catalog_coverage")
# A user costs about one pass over the ratings. Past this many rows, users are sampled.
_ROWS_BEFORE_SAMPLING = 2 * 10**9
_FEWEST_SAMPLED = 500

Scores = dict[str, float | None]


def metric_names(metrics: str | Iterable[str]) -> list[str]:
    given = metrics.split(",") if isinstance(metrics, str) else metrics
    names = [name.strip().lower().replace("-", "_") for name in given]
    names = ["catalog_coverage" if name == "catalog" else name for name in names]
    for name in names or [""]:
        if name not in ERRORS + LISTS:
            raise UsageError(
                f"no metric is called {name!r}; there are: {', '.join(ERRORS + LISTS)}"
            )
    return list(dict.fromkeys(names))


@dataclass
class Measurer:
    database: Database
    metrics: Sequence[str]
    n: int
    relevant_from: float | None
    max_users: int | None
    """For each fold. None decides by the size of the data, and 0 takes all."""
    seed: int
    progress: Progress
    notes: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.n = checked_n(self.n)
        if self.max_users is not None and self.max_users < 0:
            raise UsageError(f"--max-users must be 0 or more, not {self.max_users}")

    def measure(
        self, folds: Iterable[Fold], variants: Sequence[Settings], judge: int, label: str
    ) -> list[Scores]:
        """Each variant's mean over the folds. Errors are over the pairs that `judge` scores."""
        values: defaultdict[tuple[int, str], list[float]] = defaultdict(list)
        for number, fold in enumerate(folds, 1):
            self._label = label.format(number)
            with Stage(self.database, fold.training) as stage, self.database.session() as session:
                test = self._sampled(session, stage, fold.test)
                tables = []
                if set(ERRORS) & set(self.metrics):
                    if not fold.test_has_ratings:
                        raise UusqlError("the test file has no ratings; pick --metrics ndcg,recall")
                    tables.append(self._errors(session, stage, test, variants, judge))
                if set(LISTS) & set(self.metrics):
                    tables.append(self._lists(session, stage, test, variants))
                for row in (row for query in tables for row in session.result(query).to_dicts()):
                    for name in self.metrics:
                        if row.get(name) is not None:
                            values[row["variant"], name].append(row[name])
        return [
            {name: fmean(values[i, name]) if (i, name) in values else None for name in self.metrics}
            for i in range(len(variants))
        ]

    def _report(self, step: str, done: int, total: int) -> None:
        self.progress(f"{self._label}: {step.lower()}", done, total)

    def _sampled(self, session: Session, stage: Stage, test: Sql) -> Sql:
        most = self.max_users
        if most is None:
            most = max(_FEWEST_SAMPLED, _ROWS_BEFORE_SAMPLING // stage.sizes.ratings)
        users = session.value(f"SELECT count(DISTINCT shown_user) FROM {test}")
        if not most or users <= most:
            return test
        if not self.notes:
            self.notes.append(
                f"measured on a sample of {most:,} of {users:,} users (seed {self.seed}); "
                "--max-users 0 takes all"
            )
        sample = render("evaluate/sampled", test=test, most=most, seed=self.seed)
        return session.scratch("sampled", sample)

    def _errors(
        self, session: Session, stage: Stage, test: Sql, variants: Sequence[Settings], judge: int
    ) -> Sql:
        predicting = [index for index, settings in enumerate(variants) if settings.predicts]
        table = session.scratch(
            "predicted", "SELECT 0 AS variant, 0::BIGINT AS position, 0e0 AS prediction LIMIT 0"
        )

        def deliver(session: Session, index: int, span: Span, query: Sql) -> None:
            columns = f"{predicting[index]}, position, prediction"
            session.rows(f"INSERT INTO {table} SELECT {columns} FROM ({query})")

        Job(stage, [variants[i] for i in predicting], deliver, self._report).predictions(test)
        return render("evaluate/errors", predicted=table, test=test, judge=judge)

    def _lists(
        self, session: Session, stage: Stage, test: Sql, variants: Sequence[Settings]
    ) -> Sql:
        relevant = render("evaluate/relevant", test=test, relevant_from=self.relevant_from)
        relevant = session.scratch("relevant", relevant)
        count = session.value(f"SELECT count(DISTINCT user_id) FROM {relevant}")
        if not count:
            raise UusqlError(f"no held-out rating reaches --relevant-from {self.relevant_from}")
        table = session.scratch(
            "lists", f"SELECT 0 AS variant, user_id, 0 AS rank, item_id FROM {test} LIMIT 0"
        )

        def deliver(session: Session, index: int, span: Span, query: Sql) -> None:
            session.rows(
                f"INSERT INTO {table} SELECT {index}, user_id, rank, item_id FROM ({query})"
            )

        users = Step("batch/pair_users", values={"pairs": relevant})
        Job(stage, variants, deliver, self._report).lists(users, count, self.n, Filters())
        values = {"lists": table, "relevant": relevant, "n": self.n, "variants": len(variants)}
        return stage.plain(variants[0]).query("evaluate/list_metrics", **values)
