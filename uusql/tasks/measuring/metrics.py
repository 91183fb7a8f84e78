"""Measures several sets of settings on the same folds."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from statistics import fmean

from uusql.core.errors import UsageError, UusqlError
from uusql.core.facts import RATING_COLUMNS
from uusql.core.ids import checked_n
from uusql.core.progress import Progress
from uusql.engines.session import Session
from uusql.engines.shelf import Shelf
from uusql.graph.compose import compose
from uusql.graph.quoting import Sql
from uusql.graph.relation import table as source
from uusql.graph.render import render
from uusql.models.settings import Settings
from uusql.store.database import Database
from uusql.tasks.answers import lists_in_blocks, pairs_in_blocks
from uusql.tasks.dataset import Dataset, Memo
from uusql.tasks.measuring.splits import Fold
from uusql.tasks.request import Request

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
    dataset: Dataset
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
            events = f"(SELECT *, rowid AS position FROM {fold.training})"
            tables_ = {
                "ratings": source("ratings", fold.training, columns=RATING_COLUMNS),
                "all_events": source("all_events", events),
                "current_ratings": source("current_ratings", fold.training),
                "items": self.dataset.tables["items"],
            }
            facts = replace(self.dataset.facts, event_columns=())
            stage = replace(
                self.dataset, facts=facts, tables=tables_, weights=None, shelf=Shelf(), memo=Memo()
            )
            with closing(stage), self.database.session() as session:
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

    def _sampled(self, session: Session, stage: Dataset, test: Sql) -> Sql:
        most = self.max_users
        if most is None:
            most = max(_FEWEST_SAMPLED, _ROWS_BEFORE_SAMPLING // stage.shape.ratings)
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
        self, session: Session, stage: Dataset, test: Sql, variants: Sequence[Settings], judge: int
    ) -> Sql:
        predicting = [index for index, settings in enumerate(variants) if settings.predicts]
        table = session.scratch(
            "predicted", "SELECT 0 AS variant, 0::BIGINT AS position, 0e0 AS prediction LIMIT 0"
        )

        for index in predicting:
            plan = pairs_in_blocks(Request(stage, variants[index], None), test)
            insert = f"INSERT INTO {table} SELECT {index}, position, prediction FROM"
            with stage.run({"asked": test}, self._report) as run:
                run.deliver(
                    plan, lambda frame, _, query, insert=insert: frame.rows(f"{insert} ({query})")
                )
        return render("evaluate/errors", predicted=table, test=test, judge=judge)

    def _lists(
        self, session: Session, stage: Dataset, test: Sql, variants: Sequence[Settings]
    ) -> Sql:
        relevant = render("evaluate/relevant", test=test, relevant_from=self.relevant_from)
        relevant = session.scratch("relevant", relevant)
        count = session.value(f"SELECT count(DISTINCT user_id) FROM {relevant}")
        if not count:
            raise UusqlError(f"no held-out rating reaches --relevant-from {self.relevant_from}")
        table = session.scratch(
            "lists", f"SELECT 0 AS variant, user_id, 0 AS rank, item_id FROM {test} LIMIT 0"
        )

        users = f"({render('asked/pair_users', pairs=relevant)}\n)"
        for index, settings in enumerate(variants):
            plan = lists_in_blocks(Request(stage, settings, None), self.n)
            insert = f"INSERT INTO {table} SELECT {index}, user_id, rank, item_id FROM"
            with stage.run({"asked": users}, self._report) as run:
                run.deliver(
                    plan, lambda frame, _, query, insert=insert: frame.rows(f"{insert} ({query})")
                )
        values = {"lists": table, "relevant": relevant, "n": self.n, "variants": len(variants)}
        return compose(stage.graph(variants[0]).template("evaluate/list_metrics", **values))
